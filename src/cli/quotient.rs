//! `gainsay quotient`: the misère quotient of a game's positions up to a size.

mod game;
mod report;
mod text;

use std::process::ExitCode;
use std::time::Duration;

use gainsay_engine::conjecture::Setting;
use gainsay_math::misere::quotient::{self, Budget, Limit};
use game::Game;
use report::Report;

use super::{STOPPED, UNEXPECTED, print_bytes, stop};

#[derive(clap::Args)]
pub struct Args {
    /// `endnim`, `nim`, an octal code such as 0.77, or an impartial game's name or file
    game: String,
    /// The largest size: the most boxes in a row (endnim), or the largest heap
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = clap::value_parser!(u32).range(1..))]
    max: u32,
    /// Set a rule, such as take=2,3 (endnim and nim) or impartial=true
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Setting>,
    /// Stop after this long, such as 10s or 5m, with the largest N that was verified
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    time_limit: Option<Duration>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut game = Game::parse(&args.game, &args.set)?;
    let mut pauses = stop::Pauses::seconds(2, 2);
    let budget = Budget::starting_now(args.time_limit);
    let found = quotient::grow(&mut *game.atoms, args.max, budget, |size, order| {
        if size < args.max && pauses.ended().is_some() {
            say!("verified to N = {size} of {}: order {order}", args.max);
        }
    })?;
    let report = Report::new(&game, args.max, &found);
    if args.json {
        print_result!("{}", serde_json::to_string(&report)?)?;
    } else {
        print_bytes(text::page(&report, &*game.atoms).as_bytes())?;
    }
    Ok(match found.limit {
        None => ExitCode::SUCCESS,
        Some(Limit::Time) => STOPPED.into(),
        Some(_) => UNEXPECTED.into(),
    })
}
