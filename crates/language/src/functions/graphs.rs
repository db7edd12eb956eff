//! The functions of graphs. Where vertices are wanted, a single one will do.

use gainsay_math::graph::{self, Graph, Vertices, members};
use itertools::Itertools;

use super::Generated;
use super::generators::count;
use super::rules::{lists_of, takes};
use crate::types::Type;
use crate::{Brackets, Eval, Fault, Value};

/// The rule for a graph, some of its vertices, and these further arguments.
pub fn of_vertices(types: &[Type], further: &[Type]) -> Option<Type> {
    [Type::Number, Type::sequence(Type::Number)].into_iter().find_map(|vertices| {
        takes(types, &[&[Type::Graph, vertices], further].concat(), Type::Graph)
    })
}

pub fn of_a_spelling_or_edges(types: &[Type]) -> Option<Type> {
    takes(types, &[Type::Text], Type::Graph).or(takes(
        types,
        &[Type::Number, lists_of(Type::Number)],
        Type::Graph,
    ))
}

fn vertex(graph: &Graph, value: &Value) -> Eval<usize> {
    match usize::try_from(value.whole()?) {
        Ok(vertex) if vertex < graph.order() => Ok(vertex),
        _ => Err(graph.no_such_vertex(value.number()?.abridged()).into()),
    }
}

fn set(graph: &Graph, value: &Value) -> Eval<Vertices> {
    let Value::Sequence(items) = value else { return Ok(1 << vertex(graph, value)?) };
    items.iter().try_fold(0, |set, item| Ok(set | 1 << vertex(graph, item)?))
}

fn listed(vertices: impl IntoIterator<Item = usize>) -> Value {
    Value::sequence(vertices.into_iter().map(|vertex| Value::integer(vertex as i64)))
}

pub fn graph(arguments: &[Value]) -> Eval<Value> {
    let [order, edges] = arguments else { return Ok(Graph::read(arguments[0].as_text()?)?.into()) };
    let bare = Graph::new(count(order)?, [])?;
    let ends = |edge: &Value| -> Eval<_> {
        match &edge.items()?[..] {
            [u, v] => Ok((vertex(&bare, u)?, vertex(&bare, v)?)),
            _ => {
                let edge = gainsay_math::text::excerpt(&edge.spelled(Brackets::Square));
                Err(format!("an edge is a pair of vertices, not {edge}").into())
            }
        }
    };
    let edges: Vec<_> = edges.items()?.iter().map(ends).try_collect()?;
    Ok(Graph::new(bare.order(), edges)?.into())
}

pub fn of_order(arguments: &[Value], make: fn(usize) -> Result<Graph, Fault>) -> Eval<Value> {
    Ok(make(count(&arguments[0])?)?.into())
}

pub fn grid(arguments: &[Value]) -> Eval<Value> {
    Ok(Graph::grid(count(&arguments[0])?, count(&arguments[1])?)?.into())
}

pub fn graphs(arguments: &[Value]) -> Eval<Generated> {
    Ok(Box::new(graph::graphs(count(&arguments[0])?)?.map(|graph| Ok(graph.into()))))
}

pub fn trees(arguments: &[Value]) -> Eval<Generated> {
    Ok(Box::new(graph::trees(count(&arguments[0])?)?.map(|tree| Ok(tree.into()))))
}

pub fn vertices(arguments: &[Value]) -> Eval<Value> {
    Ok(listed(0..arguments[0].graph()?.order()))
}

pub fn edges(arguments: &[Value]) -> Eval<Value> {
    Ok(Value::sequence(arguments[0].graph()?.edges().map(|(u, v)| listed([u, v]))))
}

pub fn neighbours(arguments: &[Value]) -> Eval<Value> {
    let graph = arguments[0].graph()?;
    Ok(listed(members(graph.neighbours(vertex(graph, &arguments[1])?))))
}

pub fn label(arguments: &[Value]) -> Eval<Value> {
    let graph = arguments[0].graph()?;
    Ok(Value::letter(graph.label(vertex(graph, &arguments[1])?).into()))
}

pub fn relabel(arguments: &[Value]) -> Eval<Value> {
    let graph = arguments[0].graph()?;
    let letter = graph::letter(arguments[2].as_text()?)?;
    Ok(graph.relabelled(set(graph, &arguments[1])?, letter).into())
}

pub fn remove(arguments: &[Value]) -> Eval<Value> {
    let graph = arguments[0].graph()?;
    Ok(graph.induced(!set(graph, &arguments[1])?).into())
}

pub fn components(arguments: &[Value]) -> Eval<Value> {
    components_within(&arguments[0], Vertices::MAX)
}

/// `components` of `remove` of these arguments.
pub fn components_of_rest(arguments: &[Value]) -> Eval<Value> {
    components_within(&arguments[0], !set(arguments[0].graph()?, &arguments[1])?)
}

fn components_within(whole: &Value, kept: Vertices) -> Eval<Value> {
    thread_local! {
        /// It is shared, since moves leave so many.
        static VERTEX: Value = Graph::path(1).expect("it is small").into();
    }
    let graph = whole.graph()?;
    Ok(Value::sequence(graph.parts(kept).map(|part| match part == graph.vertices() {
        true => whole.clone(),
        false if part.is_power_of_two() && graph.labels().is_empty() => VERTEX.with(Value::clone),
        false => graph.induced(part).into(),
    })))
}
