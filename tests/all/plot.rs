//! `gainsay plot`

use std::fs;

use itertools::Itertools;

use crate::common::{Desk, Ran};

const WYTHOFF: &str = "wythoff|--set|min_size=0|--x|position[0]|--y|position[1]";
const BLUE: &str = "#0072b2";

/// Arguments are parted by `|`.
fn plot(desk: &Desk, args: &str) -> Ran {
    desk.run(&["plot"].into_iter().chain(args.split('|')).collect_vec())
}

fn svg(args: &str, summary: &str) -> String {
    let desk = Desk::new();
    plot(&desk, &format!("{args}|--out|a.svg")).exits(0).prints(summary);
    desk.read("a.svg")
}

fn texts(svg: &str) -> Vec<&str> {
    svg.lines().filter_map(|line| Some(line.strip_suffix("</text>")?.split_once('>')?.1)).collect()
}

/// Where each figure of this colour starts, in the first path that has it.
fn marks(svg: &str, colour: &str) -> Vec<(f64, f64)> {
    let path = svg.lines().find(|line| line.contains(&format!("fill=\"{colour}\""))).unwrap();
    let start = |figure: &str| {
        figure.split([' ', 'a', 'h']).map(|number| number.parse().unwrap()).next_tuple().unwrap()
    };
    path.split('M').skip(1).map(start).collect()
}

#[test]
fn points_lie_where_their_values_are() {
    let args = format!("{WYTHOFF}|--where|outcome(position) == 'P'|--set|max_size=11");
    let svg = svg(&args, "a scatter plot of 7 objects");
    let marks = marks(&svg, BLUE);
    let (left, bottom) = marks[0];
    let (right, top) = marks.iter().fold(marks[0], |(x, y), mark| (x.max(mark.0), y.min(mark.1)));
    let value = |&(x, y): &(f64, f64)| {
        [(x - left) / (right - left), (bottom - y) / (bottom - top)].map(|it| (7.0 * it).round())
    };
    let expected = [[0, 0], [1, 2], [2, 1], [3, 5], [5, 3], [4, 7], [7, 4]];
    assert_eq!(marks.iter().map(value).collect_vec(), expected.map(|it| it.map(f64::from)));
}

#[test]
fn a_triangle_is_a_heat_map_and_the_graph_of_a_function_is_not() {
    let args = format!("{WYTHOFF}|--colour|outcome(position)|--set|max_size=11");
    let map = svg(&args, "a heat map of 78 objects");
    assert_eq!((marks(&map, BLUE).len(), marks(&map, "#d55e00").len()), (71, 7));
    assert!(texts(&map).ends_with(&["outcome(position)", "N", "P", "position[1]"]));
    svg("heap|--x|size|--y|size % 2|--set|max_heap=9", "a scatter plot of 9 objects");
}

#[test]
fn objects_on_one_point_are_counted_averaged_or_mixed() {
    let key = |colour: &str| {
        let args = format!("endnim|--x|size|--y|stacks|--set|max_boxes=4|--ordered{colour}");
        texts(&svg(&args, "15 objects on 10 points")).join("|")
    };
    assert!(key("").contains("|objects|1|2|3|"));
    assert!(key("|--colour|row[0]").contains("|mean of row[0]|"));
    assert!(key("|--colour|row[0] == 1").contains("|false|true|(mixed)|"));
    assert!(key("|--colour|[size, stacks]").contains("|(4 more)|"));
}

#[test]
fn rulesets_are_told_apart_by_colour() {
    let desk = Desk::new();
    desk.write("a.toml", "domain = 'heap'\nrules.take = [[1], [1, 2]]\nbounds.max_heap = 6");
    plot(&desk, "a.toml|--x|size|--y|nim_value(heaps)|--out|a.svg").exits(0).prints("12 objects");
    assert!(texts(&desk.read("a.svg")).join("|").contains("|rules|take=1|take=1,2|(mixed)|"));
}

#[test]
fn an_axis_takes_fractions_huge_numbers_names_and_nothing() {
    let labels = |y: &str| {
        texts(&svg(&format!("heap|--x|size|--y|{y}|--set|max_heap=10"), "objects")).join("|")
    };
    assert!(labels("size / 10").starts_with("0.1|0.2|0.3|"));
    assert!(labels("(size * 10**400 + 1) / 10**401").starts_with("0.1|0.2|0.3|"));
    assert!(labels("-size * 10**40").starts_with("-1e41|-9e40|"));
    assert!(labels("size > 3").starts_with("false|true|1|"));
    assert!(labels("7").starts_with("7|1|"));
    assert!(labels("size|--where|size > 10").contains("0 objects"));
    let hostile = labels("'</text><script>&'");
    assert!(hostile.contains("script") && !hostile.contains('<'));
}

#[test]
fn a_refusal_leaves_the_old_picture() {
    let desk = Desk::new();
    desk.write("a.png", "old");
    for (y, cause) in [
        ("10**400 * size", "past the limit of 10^300"),
        ("2**80 + size", "too close together"),
        ("1 / (size - 3)", "division by zero"),
    ] {
        plot(&desk, &format!("heap|--x|size|--y|{y}|--set|max_heap=5|--out|a.png"))
            .exits(2)
            .says(cause);
    }
    plot(&desk, "heap|--x|size|--y|size|--out|a.pdf").exits(2).says(".svg or .png");
    assert_eq!((desk.files(""), desk.read("a.png")), (vec!["a.png".into()], "old".into()));
}

#[test]
fn many_points_make_a_small_file_that_does_not_depend_on_the_threads() {
    let desk = Desk::new();
    let many = "heap|--x|size % 160|--y|size // 160|--colour|size % 7|--set|max_heap=25000";
    for (threads, name) in [(1, "a.svg"), (3, "b.svg"), (1, "new/c.PNG")] {
        plot(&desk, &format!("{many}|--threads|{threads}|--out|{name}")).exits(0);
    }
    let svg = desk.read("a.svg");
    assert!(svg == desk.read("b.svg") && svg.contains("<image") && svg.len() < 200_000);
    assert!(fs::read(desk.path("new/c.PNG")).unwrap().starts_with(b"\x89PNG"));
}
