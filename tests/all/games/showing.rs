//! `show`, its pictures, and `verify`, for games in files.

use crate::common::Desk;

const CLOBBER: &str = r#"
[game]
positions = 'words("LR", size)'
size = "len(position)"
left = 'captures(position, "LR")'
right = 'captures(position, "RL")'
splits = true
[game.define]
"captures(s, pair)" = """
    [[s[:i], pair[0] + s[i + 2:]] for i in range(len(s)) if s[i:i + 2] == pair]
  + [[s[:i] + pair[0], s[i + 2:]] for i in range(len(s)) if s[i:i + 2] == pair[::-1]]"""
"#;

const GRUNDY: &str = r#"
[game]
positions = "[size]"
size = "position"
moves = "[[a, position - a] for a in range(1, (position + 1) // 2)]"
splits = true
"#;

fn sheet(desk: &Desk, line: &str) -> Vec<String> {
    desk.line(&format!("show {line} --csv")).exits(0).stdout.lines().map(String::from).collect()
}

#[test]
fn a_partizan_sheet_marks_each_players_winning_moves_in_both_plays() {
    assert_eq!(
        sheet(&Desk::new(), "LRL --domain toppling"),
        [
            "object,value,outcome,misere_outcome,role,wins_normal,wins_misere",
            "LRL,1/2,L,R,position,,",
            r#""""""",0,P,N,left,true,false"#,
            "LR,*,N,N,left,false,false",
            "RL,*,N,N,left,false,false",
            "L,1,L,R,right,false,true",
        ]
    );
}

#[test]
fn an_option_that_splits_is_shown_as_a_sum() {
    let desk = Desk::new();
    desk.write("grundy.toml", GRUNDY).write("clobber.toml", CLOBBER);
    assert_eq!(
        sheet(&desk, "5 --domain grundy.toml")[2..],
        [
            "1 + 4,0,1,0^120,true,1,NPNPNNNNNN,option,true,false",
            "2 + 3,1,0,1^031,true,a,PNNNNPNNNN,option,false,true",
        ]
    );
    desk.line("show LLR --domain clobber.toml").exits(0).prints("L: Left wins").prints("L + L");
}

fn picture(desk: &Desk, line: &str) -> String {
    desk.line(&format!("show {line} --svg p.svg")).exits(0);
    desk.read("p.svg")
}

#[test]
fn a_maze_is_drawn_with_each_wall_where_its_cell_says() {
    let desk = Desk::new();
    let plain = picture(&desk, "[[0,0],[0,0]] --domain maze");
    for (board, wall) in
        [("[[1,0],[0,0]]", "M26.0 60.0L60.0 60.0"), ("[[2,0],[0,0]]", "M60.0 26.0L60.0 60.0")]
    {
        let walled = picture(&desk, &format!("{board} --domain maze"));
        assert!(walled.contains(wall) && !plain.contains(wall), "{board}");
        assert_eq!(walled.lines().count(), plain.lines().count() + 1);
    }
}

#[test]
fn the_report_draws_dominoes_and_a_game_without_a_picture_says_so() {
    let desk = Desk::new();
    desk.write("c.toml", "domain = 'toppling'\nclaim = 'position != \"LER\"'\nbounds.max_size = 3");
    desk.line("run c.toml").exits(1);
    desk.line("report").exits(0);
    let drawn = picture(&desk, "LER --domain toppling");
    assert_eq!(drawn.matches("z\"").count(), 3);
    assert!(desk.read("results/report.html").contains(drawn.trim()));

    desk.write("grundy.toml", GRUNDY);
    desk.line("show 5 --domain grundy.toml --svg q.svg").exits(2).says("no picture");
}

#[test]
fn the_shipped_games_refuse_a_position_that_is_not_theirs() {
    for line in ["lrl --domain toppling", "[[0,4]] --domain maze", "[[0,0],[0]] --domain maize"] {
        Desk::new().line(&format!("show {line}")).exits(2).says("`size` of");
    }
}

/// Sweeps a game with a tally of each expression, all of which `verify` must count alike.
fn verified(game: &str, max_size: u32, tallies: &[&str]) -> Desk {
    let tallies = tallies.iter().enumerate().map(|(n, tally)| format!("tally.t{n} = '{tally}'\n"));
    let tallies: String = tallies.collect();
    let desk = Desk::new();
    desk.write("c.toml", format!("claim = 'true'\nbounds.max_size = {max_size}\n{tallies}{game}"));
    desk.line("run c.toml").exits(0);
    let report = desk.line("verify").exits(0).stdout;
    assert!(report.trim_end().ends_with(&format!("through size {max_size}")), "{report}");
    desk
}

#[test]
fn verify_has_every_word_of_an_impartial_game_that_splits() {
    let words = [
        "(nim_value(position), misere_value(position), genus(position), genus_term(position, 3))",
        "(tame(position), phi(position), pattern(position), value(position, nim(2)))",
        "(outcome(position, 5, nim(1)), misere_outcome(position, 5, nim(2)), positions(size))",
        "[(x, genus(x), nim_value(x), outcome(x), misere_outcome(x)) for x in options(position)]",
    ];
    verified(GRUNDY, 14, &words);
}

#[test]
fn verify_has_every_word_of_a_partizan_game_and_notices_a_wrong_count() {
    let words = [
        "outcome(position)",
        r#"(misere_outcome(position, "LLR", nim(1)), outcome(position, "RRL", nim(2)))"#,
        "[(x, value(x), misere_outcome(x)) for x in left_options(position)]",
        "right_options(position)",
    ];
    let desk = verified(CLOBBER, 6, &words);
    let tally = desk.read("results/c/tally.csv");
    desk.write("results/c/tally.csv", tally.replace("t0,1,P,2", "t0,1,N,2"));
    desk.line("verify").exits(1).prints("`t0` is P for 2 objects, not 0");
}

#[test]
fn verify_follows_a_play_of_ten_thousand_moves() {
    let desk = Desk::new();
    desk.write(
        "c.toml",
        r#"objects = ["10000"]
claim = 'genus(position) == "0^120" and misere_outcome(position) == "N" and value(position) == 0'
[game]
positions = "[size]"
size = "position"
moves = "[position - 1] if position > 0 else []""#,
    );
    desk.line("run c.toml").exits(0);
    desk.line("verify").exits(0).prints("the counts of 1 object");
}
