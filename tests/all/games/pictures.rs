//! Pictures of graphs and of boards.

use itertools::Itertools;

use crate::common::Desk;

fn picture(positions: &str, key: &str, object: &str) -> String {
    let desk = Desk::new();
    let game = format!("[game]\npositions = '{positions}'\nsize = '1'\nmoves = '[]'\n{key}");
    desk.write("g.toml", game)
        .run(&["show", object, "--domain", "g.toml", "--svg", "p.svg"])
        .exits(0);
    desk.read("p.svg")
}

/// Each text, with its place.
fn texts(svg: &str) -> Vec<(&str, [f64; 2])> {
    let texts = svg.lines().filter_map(|line| {
        let (place, rest) = line.strip_prefix("<text transform=\"translate(")?.split_once(')')?;
        let place = place.split(' ').map(|number| number.parse().unwrap()).collect_array()?;
        Some((rest.split(['>', '<']).nth(1)?, place))
    });
    texts.collect()
}

#[test]
fn a_graph_has_each_edge_and_room_for_each_number_and_label() {
    // Petersen's graph, a complete one, a star, and an edge beside two lone vertices.
    for (graph, order, edges) in
        [("IheA@GUAo", 10, 15), ("E~~w", 6, 15), ("FsaC?", 7, 6), ("C_", 4, 1)]
    {
        let svg = picture("[path(1)]", "", graph);
        assert_eq!(svg, picture("[path(1)]", "", graph));
        assert_eq!((texts(&svg).len(), svg.matches("fill=\"none\"").count()), (order, edges));
        for [(_, a), (_, b)] in texts(&svg).into_iter().array_combinations() {
            assert!((a[0] - b[0]).hypot(a[1] - b[1]) > 38.0, "{graph}");
        }
    }
    let svg = picture("[path(1)]", "letters = 'L<'", "Bg:L.<");
    assert_eq!(svg, picture("[[path(1)]]", "letters = 'L<'", "[Bg:L.<]"));
    assert_eq!(texts(&svg).iter().map(|text| text.0).collect_vec(), ["0:L", "1", "2:&#60;"]);
}

#[test]
fn a_board_is_the_same_as_cells_and_as_rows_of_letters() {
    let board = |positions, object| picture(positions, "picture = 'board'", object);
    let rows = board("[\"x/o\"]", "xo/o");
    assert_eq!(rows, board("[[\"xo\"]]", "[xo,o]"));
    assert_eq!(rows, board("[[(0, 0, \"xo\")]]", "[[0,0,x],[0,1,o],[1,0,o]]"));
    let cells = board("[[(0, 0)]]", "[[2,5],[2,6],[3,5]]");
    assert_eq!(cells.matches("h30.00v30.00").count(), 2 * 2 + 3);
    assert_eq!(texts(&cells).iter().map(|text| text.0).collect_vec(), ["2", "3", "5", "6"]);
    assert!(board("[[(0, 0)]]", "[[0,0],[2000000000,-2000000000]]").len() < 10_000);
    assert!(board("[[(0, 0)]]", "[]").contains("no cells"));
}
