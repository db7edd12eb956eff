//! Graphs: their spelling, isomorphism, generators and functions, and files of them.

use std::collections::BTreeSet;
use std::process::Command;

use gainsay_math::graph::{Graph, graphs, trees};
use itertools::Itertools;

use crate::common::{Desk, Ran, cases};

/// A graph as the definitions have it: the label of each vertex, and which pairs are joined.
#[derive(Clone, PartialEq)]
struct Plain {
    labels: Vec<u8>,
    joined: Vec<Vec<bool>>,
}

impl Plain {
    fn new(order: usize, mut is_edge: impl FnMut(usize, usize) -> bool) -> Plain {
        let mut joined = vec![vec![false; order]; order];
        for [u, v] in (0..order).array_combinations() {
            joined[u][v] = is_edge(u, v);
            joined[v][u] = joined[u][v];
        }
        Plain { labels: vec![b'.'; order], joined }
    }

    fn random(order: usize, density: f64, random: &mut fastrand::Rng) -> Plain {
        let letters = random.usize(1..=3);
        let labels = (0..order).map(|_| b".LR"[random.usize(..letters)]).collect();
        Plain { labels, ..Plain::new(order, |_, _| random.f64() < density) }
    }

    /// These vertices, numbered in this order.
    fn on(&self, vertices: &[usize]) -> Plain {
        let labels = vertices.iter().map(|&v| self.labels[v]).collect();
        Plain { labels, ..Plain::new(vertices.len(), |u, v| self.joined[vertices[u]][vertices[v]]) }
    }

    fn shuffled(&self, random: &mut fastrand::Rng) -> Plain {
        let mut vertices = (0..self.labels.len()).collect_vec();
        random.shuffle(&mut vertices);
        self.on(&vertices)
    }

    fn renumberings(&self) -> impl Iterator<Item = Plain> {
        (0..self.labels.len()).permutations(self.labels.len()).map(|order| self.on(&order))
    }

    fn components(&self) -> Vec<Plain> {
        let vertices = 0..self.labels.len();
        let mut least = vertices.clone().collect_vec();
        let pairs = vertices.clone().cartesian_product(vertices.clone());
        let edges = pairs.filter(|&(u, v)| self.joined[u][v]).collect_vec();
        while let Some(&(u, v)) = edges.iter().find(|&&(u, v)| least[u] < least[v]) {
            least[v] = least[u];
        }
        let part = |first| self.on(&least.iter().positions(|&own| own == first).collect_vec());
        vertices.filter(|&v| least[v] == v).map(part).collect()
    }

    fn graph(&self) -> Graph {
        let pairs = (0..self.labels.len()).array_combinations().map(|[u, v]| (u, v));
        let bare = Graph::new(self.labels.len(), pairs.filter(|&(u, v)| self.joined[u][v]));
        let labels = self.labels.iter().enumerate().filter(|(_, label)| **label != b'.');
        labels.fold(bare.unwrap(), |graph, (v, &label)| graph.relabelled(1 << v, label))
    }
}

fn seeds(all: u64) -> impl Iterator<Item = fastrand::Rng> {
    cases(all).map(fastrand::Rng::with_seed)
}

#[test]
fn the_generators_make_the_known_numbers() {
    let counts = (0..=8).map(|order| graphs(order).unwrap().count()).collect_vec();
    assert_eq!(counts, [1, 1, 2, 4, 11, 34, 156, 1_044, 12_346]);
    let counts = (0..=10).map(|order| trees(order).unwrap().count()).collect_vec();
    assert_eq!(counts, [0, 1, 1, 1, 2, 3, 6, 11, 23, 47, 106]);
}

/// Results hold these spellings, in this order.
#[test]
fn the_generators_make_the_greatest_spelling_of_each_class_in_ascending_order() {
    assert_eq!(graphs(4).unwrap().join(" "), "C? C_ C` Co Cq Cr Cs Cw C{ C} C~");
    assert_eq!(trees(6).unwrap().join(" "), "EqGO EsOG EsO_ EsP? Es`? Esa?");
    for graph in graphs(5).unwrap() {
        let plain = Plain::new(5, |u, v| graph.neighbours(u) >> v & 1 == 1);
        let greatest = plain.renumberings().map(|each| each.graph().to_string()).max();
        assert_eq!(greatest, Some(graph.to_string()));
    }
    let all = graphs(7).unwrap().collect_vec();
    assert!(all.is_sorted_by(|a, b| a < b && a.to_string() < b.to_string()));
    assert!(all.iter().map(Graph::canonical).all_unique());
    let is_tree = |graph: &Graph| graph.edges().count() == 6 && graph.parts(!0).count() == 1;
    assert_eq!(all.into_iter().filter(is_tree).collect_vec(), trees(7).unwrap().collect_vec());
}

#[test]
fn any_numbering_leads_back_to_the_listed_graph() {
    let mut random = fastrand::Rng::with_seed(1);
    for graph in graphs(6).unwrap().chain(trees(14).unwrap()) {
        let plain = Plain::new(graph.order(), |u, v| graph.neighbours(u) >> v & 1 == 1);
        assert_eq!(plain.shuffled(&mut random).graph().as_listed(), graph);
    }
}

#[test]
fn isomorphism_agrees_with_trying_every_numbering() {
    let mut answers = BTreeSet::new();
    for mut random in seeds(600) {
        let one = Plain::random(random.usize(..=5), random.f64(), &mut random);
        // The same shape and the same letters, but perhaps on other vertices.
        let mut other = one.shuffled(&mut random);
        random.shuffle(&mut other.labels);
        for other in [other, Plain::random(one.labels.len(), 0.5, &mut random)] {
            let expected = one.renumberings().contains(&other);
            let (one, other) = (one.graph(), other.graph());
            assert_eq!(one.is_isomorphic(&other), expected, "{one} {other}");
            answers.insert(expected);
        }
        let canonical = one.graph().canonical();
        assert!(one.renumberings().any(|each| each.graph() == canonical), "{canonical}");
    }
    assert_eq!(answers.len(), 2);
}

#[test]
fn large_graphs_agree_with_the_definitions() {
    for mut random in seeds(300) {
        let order = if random.bool() { random.usize(..=64) } else { random.usize(62..=64) };
        let plain = Plain::random(order, random.f64().powi(6), &mut random);
        let graph = plain.graph();
        assert_eq!(plain.shuffled(&mut random).graph().canonical(), graph.canonical(), "{graph}");
        let parts = plain.components().iter().map(Plain::graph).collect_vec();
        assert_eq!(graph.parts(!0).map(|part| graph.induced(part)).collect_vec(), parts, "{graph}");
        let set = random.u64(..) | random.u64(..);
        let kept = (0..order).filter(|v| set >> v & 1 == 1).collect_vec();
        assert_eq!(graph.induced(set), plain.on(&kept).graph(), "{graph} {set}");
        assert_eq!(Graph::read(&graph.to_string()).as_ref(), Ok(&graph));
        let mut key = Vec::new();
        parts.iter().chain([&graph]).for_each(|each| each.pack(&mut key));
        let mut rest = &key[..];
        assert!(parts.iter().chain([&graph]).all(|each| Graph::unpack(&mut rest) == *each));
        assert!(rest.is_empty());
    }
}

#[test]
fn symmetric_graphs_are_told_apart_in_any_numbering() {
    let in_line = |u: usize, v: usize, side| u / side == v / side || u % side == v % side;
    let step = |u: usize, v: usize| ((v / 4 + 4 - u / 4) % 4, (v + 16 - u) % 4);
    let plains = [
        Plain::new(64, |_, _| false),
        Plain::new(64, |_, _| true),
        Plain::new(64, |u, _| u == 0),
        Plain::new(64, |u, v| u ^ v == 1),
        Plain::new(64, |u, v| (u ^ v).is_power_of_two()),
        Plain::new(64, |u, v| [1, 63].contains(&(v - u))),
        Plain::new(64, |u, v| [2, 62].contains(&(v - u))),
        // Two pairs of strongly regular graphs, each with the same parameters.
        Plain::new(64, |u, v| in_line(u, v, 8) || (u / 8 + u) % 8 == (v / 8 + v) % 8),
        Plain::new(64, |u, v| in_line(u, v, 8) || (u / 8) ^ (u % 8) == (v / 8) ^ (v % 8)),
        Plain::new(16, |u, v| in_line(u, v, 4)),
        Plain::new(16, |u, v| matches!(step(u, v), (0, 1 | 3) | (1 | 3, 0) | (1, 1) | (3, 3))),
    ];
    let mut random = fastrand::Rng::with_seed(1);
    let mut forms = Vec::new();
    for mut plain in plains {
        for label in *b".LR" {
            plain.labels[1] = label;
            let form = plain.graph().canonical();
            assert_eq!(plain.shuffled(&mut random).graph().canonical(), form, "{}", plain.graph());
            forms.push(form);
        }
    }
    assert!(forms.iter().all_unique());
}

fn eval(expression: &str) -> Ran {
    Desk::new().run(&["eval", "[1]", expression])
}

#[test]
fn the_functions_give_what_they_say() {
    for (expression, value) in [
        ("graph(5, [(0, 2), (4, 0), (1, 3), (3, 4), (2, 0)])", "DQc"),
        ("[graph(0, []), path(1), grid(0, 99), cycle(3)]", "[?,@,?,Bw]"),
        ("edges(grid(2, 3))", "[[0,1],[0,3],[1,2],[1,4],[2,5],[3,4],[4,5]]"),
        ("vertices(path(3)) + neighbours(cycle(64), 63)", "[0,1,2,0,62]"),
        ("components(remove(relabel(path(5), [0, 4], 'L'), 1))", "[@:L,Bg:..L]"),
        ("label(graph('Bg:.:x'), 1) + label(path(1), 0)", ":."),
        ("relabel(graph('Bg:L..'), 0, '.') == graph('Bg:...') == path(3)", "true"),
        ("[isomorphic(grid(2, 2), cycle(4)), grid(2, 2) == cycle(4)]", "[true,false]"),
        ("distinct([path(3), path(2), cycle(3), grid(1, 2)])", "[A_,Bg,Bw]"),
        ("first([g for g in graphs(10) if len(edges(g)) == 2], path(1))", "I`???????"),
    ] {
        assert_eq!(eval(expression).exits(0).stdout.trim(), value, "{expression}");
    }
}

#[test]
fn bad_graphs_are_refused() {
    for (expression, cause) in [
        ("path(65)", "limit of 64 vertices"),
        ("cycle(10 ** 30)", "limit of 64 vertices"),
        ("grid(10 ** 10, 10 ** 10)", "limit of 64 vertices"),
        ("graph('~?@@')", "limit of 64 vertices"),
        ("graphs(11)", "limit of 10 vertices for `graphs`"),
        ("trees(21)", "limit of 20 vertices for `trees`"),
        ("cycle(2)", "at least 3 vertices"),
        ("graph(3, [(1, 1)])", "(1, 1) is a loop"),
        ("graph(3, [(1, 3)])", "no vertex 3: the graph has 0 to 2"),
        ("graph(3, [(0, 1, 2)])", "an edge is a pair"),
        ("remove(path(3), [-1])", "no vertex -1"),
        ("relabel(path(3), [1], 'LR')", "a label is one ASCII letter"),
        ("graph('Bw:LR')", "a label for each vertex, so 3, not 2"),
        ("graph('Bx')", "bits beyond the last pair"),
        ("graph('DQ')", "its length must be 3, not 2"),
        ("len(path(3))", "write `vertices(g)`"),
        ("edges('Bw')", "`graph(...)` makes a graph"),
    ] {
        let ran = eval(expression);
        assert_ne!(ran.code, Some(0), "{expression}");
        ran.says(cause);
    }
}

/// A desk with `a.toml`, which lists as counterexamples all the graphs in a file.
fn listing(name: &str, contents: impl AsRef<[u8]>, columns: &str) -> Desk {
    let desk = Desk::new();
    let objects = format!("objects = {{ path = '{name}'{columns} }}");
    desk.write(name, contents);
    desk.write("a.toml", format!("domain = 'node-kayles'\nclaim = 'size < 0'\n{objects}"));
    desk
}

fn listed(desk: &Desk) -> Vec<String> {
    desk.line("run a.toml --keep 20000").exits(1);
    desk.column("results/a/counterexamples.csv", "object")
}

#[test]
fn files_of_graphs_are_read_as_they_are_saved() {
    let plain = "@\nC[\nC\\\nC]\nC`\nC{\nC|\nC}\n";
    let each = |shape: &str| plain.lines().map(|line| shape.replace('%', line)).join("\n");
    let expected = listed(&listing("a.g6", plain, ""));
    assert_eq!(expected.iter().sorted().join("\n") + "\n", format!("'{plain}"));
    for (name, contents, columns) in [
        ("a.g6", format!(">>graph6<<{}\r\n", plain.replace('\n', "\r\n")), ""),
        ("a.G6", format!("\u{feff}>>graph6<<\n{}", plain.trim()), ""),
        ("a.csv", format!("object,other\n{}", each("%,C]")), ""),
        ("a.txt", plain.into(), ", columns = ['object']"),
        ("a.txt", each("% 1"), ", columns = ['object', 'n']"),
    ] {
        assert_eq!(listed(&listing(name, &contents, columns)), expected, "{contents}");
    }
    let first = listing("a.g6", plain, "");
    listed(&first);
    first.line("table a.toml --by size").exits(0).prints("7");
    assert_eq!(
        listed(&listing("a.csv", first.read("results/a/counterexamples.csv"), "")),
        expected
    );
}

#[test]
fn a_line_that_is_not_graph6_is_refused_with_its_number() {
    for (line, cause) in [
        (":Fa@x^", "sparse6"),
        ("&DI?AO?", "digraph6"),
        ("Bww", "its length must be 2"),
        (">Z 4 graphs generated", "not graph6"),
        ("~?@@", "limit of 64 vertices"),
    ] {
        let desk = listing("a.g6", format!("Bw\n\n{line}\nBg\n"), "");
        desk.line("run a.toml").exits(2).says("line 3").says(cause);
    }
}

fn nauty(program: &str, arguments: &[&str]) -> String {
    let output = Command::new(format!("nauty-{program}")).arg("-q").args(arguments).output();
    Ran::from(output.expect("Debian's nauty is installed")).exits(0).stdout
}

#[test]
#[ignore = "needs nauty"]
fn the_graphs_are_those_of_nauty() {
    let desk = Desk::new();
    let classes = |text: String| {
        let path = desk.write("a.g6", text).path("a.g6");
        nauty("labelg", &[path.to_str().unwrap()]).lines().map(String::from).sorted().collect_vec()
    };
    for order in 1..=8 {
        let own = graphs(order).unwrap().map(|graph| graph.to_string() + "\n").collect();
        assert_eq!(classes(own), classes(nauty("geng", &[&order.to_string()])), "{order}");
    }
    for order in [62, 63, 64] {
        let theirs = nauty("genspecialg", &["-g", &format!("-c{order}")]);
        assert_eq!(Graph::cycle(order).unwrap().to_string(), theirs.trim());
    }
    let own = listed(&listing("a.g6", nauty("geng", &["-h", "8"]), ""));
    assert!(own.iter().sorted().eq(nauty("geng", &["8"]).lines().sorted()));
}
