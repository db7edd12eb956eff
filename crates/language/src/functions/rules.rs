//! The types that functions take and give. `None` refuses the arguments.

use itertools::Itertools;

use crate::types::Type;

/// The result, if each parameter has an argument that fits it.
pub fn takes(types: &[Type], parameters: &[Type], result: Type) -> Option<Type> {
    let fit = types.iter().zip(parameters).all(|(found, wanted)| found.fits(wanted));
    (fit && types.len() == parameters.len()).then_some(result)
}

pub fn only(types: &[Type]) -> Option<&Type> {
    types.iter().exactly_one().ok()
}

/// The type of the items that `Code::OfItems` is given.
pub fn item(types: &[Type]) -> Option<Type> {
    match types {
        [] => None,
        [collection] => collection.item(),
        _ => Type::common(types),
    }
}

pub fn ordered_item(types: &[Type]) -> Option<Type> {
    item(types).filter(Type::is_totally_ordered)
}

pub fn of_tests(types: &[Type]) -> Option<Type> {
    only(types)?.item()?.fits(&Type::Truth).then_some(Type::Truth)
}

pub fn of_numbers(types: &[Type]) -> Option<Type> {
    item(types)?.fits(&Type::Number).then_some(Type::Whole)
}

/// The type of their sum.
pub fn of_counts(types: &[Type]) -> Option<Type> {
    match item(types)? {
        Type::Any | Type::Whole | Type::Truth => Some(Type::Whole),
        other => (other == Type::Number).then_some(other),
    }
}

pub fn same_items(types: &[Type]) -> Option<Type> {
    item(types).map(Type::sequence)
}

pub fn side_by_side(types: &[Type]) -> Option<Type> {
    let items: Vec<_> = types.iter().map(Type::item).collect::<Option<_>>()?;
    (!items.is_empty()).then(|| Type::sequence(Type::of_items(items)))
}

pub fn of_a_number(types: &[Type]) -> Option<Type> {
    takes(types, &[Type::Number], Type::Whole)
}

pub fn lists_of(item: Type) -> Type {
    Type::sequence(Type::sequence(item))
}

pub fn sums(types: &[Type]) -> Option<Type> {
    of_a_number(types).map(lists_of)
}

/// The type of the items, where the arguments are a sequence and a count.
pub fn counted_item(types: &[Type]) -> Option<Type> {
    let [collection, count] = types else { return None };
    collection.item().filter(|_| count.fits(&Type::Number))
}

/// What the items of a sequence have in common with the argument after it.
pub fn item_and_like(types: &[Type]) -> Option<Type> {
    let [collection, like] = types else { return None };
    collection.item()?.join(like)
}
