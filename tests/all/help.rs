//! `gainsay --help`

use itertools::Itertools;

use crate::common::Desk;

#[test]
fn every_command_is_in_one_group() {
    let desk = Desk::new();
    let script = desk.line("completions bash").exits(0).stdout;
    let commands = script.lines().filter_map(|line| line.trim().strip_prefix("gainsay,"));
    let commands = commands.map(|command| command.trim_end_matches(')')).sorted().collect_vec();
    assert!(commands.contains(&"run"));

    let help = desk.line("--help").exits(0).prints("Test conjectures:\n").stdout;
    let (groups, _) = help.split_once("Options:").unwrap();
    let grouped = groups.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    assert_eq!(grouped.sorted().collect_vec(), commands);
}
