//! Whole sweeps of random conjectures: the results must not depend on the method or on how the work
//! was cut, and the plain solvers must agree with them.

mod claims;
mod dice;
mod parts;
mod sharing;

use std::sync::Arc;
use std::time::{Duration, Instant};

use fastrand::Rng;
use gainsay_domain::{Cutoffs, Effort as Sampling, Method, Sink};
use gainsay_engine::conjecture::{self, Conjecture};
use gainsay_engine::findings::{Findings, Verdict};
use gainsay_engine::store::record::RunRecord;
use gainsay_engine::store::results::{self, Results, Update};
use gainsay_engine::sweep::parts::{Board, Cost, Workers};
use gainsay_engine::sweep::{Job, Plan, Shard, Snapshot, merge};
use gainsay_engine::verify::audit::{Effort, Ledger, audit};
use itertools::Itertools;

use crate::common::cases;

const PLAN: Plan = Plan::keeping(25);

/// Any call of the library hands its games to the engine.
pub fn install_games() {
    static INSTALLED: std::sync::Once = std::sync::Once::new();
    INSTALLED.call_once(|| drop(gainsay::evaluate("endnim", "[1]", "boxes", &[]).unwrap()));
}

fn load(text: &str, method: Method) -> Arc<Conjecture> {
    install_games();
    let loaded = conjecture::with_any_tallies(text, method);
    loaded.unwrap_or_else(|error| panic!("{error}\n{text}")).conjectures.remove(0)
}

fn long_past() -> Instant {
    Instant::now() - Duration::from_secs(10)
}

/// Makes every sweep whose space names a pass share it, and none ever ask for an estimate.
const ALL_SOLVING: Cost = Cost { paid: 1e-6, spared: 0.0, solving: 1.0 };

fn reopened(job: &Job) -> Job {
    let mut file = std::io::Cursor::new(Vec::new());
    job.snapshot().write(&mut file).unwrap();
    let saved = Snapshot::decode(file.get_ref()).unwrap();
    Job::new(job.conjecture().clone(), job.plan(), saved)
}

/// Runs jobs to their end or for so many turns, and gives the number of rides. With `chaos`, each
/// task does the least it can, some are overdue from the start, several are out at once, they come
/// back in any order, jobs make way and return, and now and then all is dropped but the snapshots.
fn advance(board: &mut Board, turns: usize, mut chaos: Option<&mut Rng>) -> usize {
    let mut workers = Workers::default();
    let mut out = Vec::new();
    let mut rides = 0;
    for _ in 0..turns {
        let room = if chaos.is_some() { 3 } else { 1 } - out.len();
        out.extend(std::iter::from_fn(|| board.take()).take(room));
        if out.is_empty() {
            assert!(board.jobs.values().all(Job::is_finished));
            break;
        }
        let turn = out.swap_remove(chaos.as_mut().map_or(0, |random| random.usize(..out.len())));
        let deadline = match chaos.as_mut().map(|random| random.usize(..3)) {
            None => Instant::now() + Duration::from_secs(3600),
            Some(0) => long_past(),
            Some(_) => Instant::now(),
        };
        rides += turn.seats.len() - 1;
        let outcomes = turn.perform(&mut workers, deadline).into_iter();
        board.complete(&turn, outcomes.map(|(done, _)| (done, ALL_SOLVING)).collect());
        match chaos.as_mut().map(|random| random.usize(..200)) {
            Some(0) => {
                board.jobs.values_mut().for_each(|job| *job = reopened(job));
                out.clear();
            }
            Some(1..10) => {
                let withdrawn = board.withdraw(|job| job.workers() == 0);
                board.jobs.extend(withdrawn);
            }
            _ => {}
        }
    }
    rides
}

fn finish(
    conjecture: &Arc<Conjecture>,
    plan: Plan,
    snapshot: Snapshot,
    chaos: Option<&mut Rng>,
) -> Job {
    let mut board = Board::default();
    board.jobs.insert(0, Job::new(conjecture.clone(), plan, snapshot));
    advance(&mut board, usize::MAX, chaos);
    board.jobs.remove(&0).unwrap()
}

fn sweep(text: &str, method: Method, plan: Plan, chaos: Option<&mut Rng>) -> Findings {
    let conjecture = load(text, method);
    finish(&conjecture, plan, Snapshot::new(&conjecture, &plan), chaos).findings()
}

pub fn plain_sweep(text: &str) -> Findings {
    sweep(text, Method::Auto, PLAN, None)
}

fn sweep_in_shards(text: &str, method: Method, plan: Plan, count: u32) -> Findings {
    let conjecture = load(text, method);
    let part = |index| {
        let shard = Shard { index, count };
        let plan = Plan { shard: Some(shard), ..plan };
        (
            shard.to_string(),
            shard,
            finish(&conjecture, plan, Snapshot::new(&conjecture, &plan), None).snapshot(),
        )
    };
    finish(
        &conjecture,
        plan,
        merge(&conjecture, &plan, (0..count).map(part).collect()).unwrap().snapshot,
        None,
    )
    .findings()
}

#[test]
fn shards_merge_to_an_unbroken_run_whatever_bounds_they_had_before() {
    let files = [
        (
            "claim = 'tame(row)'\nrules.take = [2, 3]\ntally.value = 'nim_value(row)'\nbounds.max_stacks = 3",
            30,
        ),
        ("claim = 'boxes < 17 or row[0] != 5'\nbounds.max_stacks = 2", 40),
        ("claim = '1 / (boxes - 19) != 0'\nbounds.max_stacks = 2", 40),
        ("claim = 'stacks < 25'\nbounds.max_height = 1", 40),
    ];
    let mut redone = 0;
    for seed in cases(32) {
        let random = &mut Rng::with_seed(seed);
        let (file, most) = files[seed as usize % files.len()];
        let text = |boxes: u32| format!("domain = 'endnim'\n{file}\nbounds.max_boxes = {boxes}");
        let plan = Plan { first: random.usize(..4) == 0, ..PLAN };
        let method = random.choice([Method::Auto, Method::Single]).unwrap();
        let last = random.u32(most / 2..most);
        let conjecture = load(&text(last), method);
        let part = |index| {
            let shard = Shard { index, count: 3 };
            let plan = Plan { shard: Some(shard), ..plan };
            let history = (0..random.usize(..3)).map(|_| random.u32(1..=most)).chain([last]);
            let resume =
                |saved, boxes| finish(&load(&text(boxes), method), plan, saved, None).snapshot();
            (shard.to_string(), shard, history.fold(Snapshot::new(&conjecture, &plan), resume))
        };
        let merged = merge(&conjecture, &plan, (0..3).map(part).collect()).unwrap();
        redone += merged.redone.len();
        let whole = finish(&conjecture, plan, merged.snapshot, None);
        assert_eq!(
            spelled(&whole.findings()),
            spelled(&sweep(&text(last), method, plan, None)),
            "seed {seed}"
        );
        if !whole.snapshot().fingerprint.is_empty() {
            let further =
                finish(&load(&text(most), method), plan, whole.snapshot(), None).findings();
            assert_eq!(
                spelled(&further),
                spelled(&sweep(&text(most), method, plan, None)),
                "seed {seed}"
            );
        }
    }
    assert!(redone > 5);
}

/// Everything that the CSVs and the error message say.
fn spelled(findings: &Findings) -> String {
    let tables = results::tables(findings, PLAN.keep).map(|(_, contents)| {
        let mut file = std::io::Cursor::new(Vec::new());
        contents(&mut file).unwrap();
        String::from_utf8(file.into_inner()).unwrap()
    });
    format!("{:?}\n{:?}\n{}", results::summary_row(findings), findings.error, tables.join("\n"))
}

fn assert_plain_solvers_agree(findings: &Findings, plan: Plan, text: &str) {
    let root = tempfile::tempdir().unwrap();
    let update = Update { findings, plan, shard: None, seconds: None };
    Results::open(root.path()).unwrap().0.update(&[update], &|| false).unwrap();
    let folder = root.path().join("test");
    let ledger = Ledger::default();
    let effort = Effort { objects: 1_000_000, solver: None, is_stopped: Box::new(|| false) };
    audit(&folder, &RunRecord::read(&folder).unwrap(), &effort, &ledger);
    let audit = ledger.open();
    assert_eq!(audit.disagreements, [""; 0], "{text}");
    assert_eq!(
        audit.not_rechecked.len(),
        usize::from(findings.error.is_some()),
        "{:?}\n{text}",
        audit.not_rechecked
    );
}

/// Sweeps one random file in every way, and gives its verdict.
fn assert_every_way_agrees(text: &str, random: &mut Rng, most_to_recount: u128) -> Verdict {
    let plan = Plan { first: random.usize(..8) == 0, ..PLAN };
    let single = sweep(text, Method::Single, plan, None);
    let expected = spelled(&single);
    assert_eq!(spelled(&sweep(text, Method::Bulk, plan, None)), expected, "{text}");
    let method = random.choice([Method::Auto, Method::Bulk, Method::Single]).unwrap();
    match random.usize(..4) {
        0 => assert_eq!(
            spelled(&sweep(text, method, plan, Some(random))),
            expected,
            "{method:?} in chaos\n{text}"
        ),
        1 => assert_eq!(
            spelled(&sweep_in_shards(text, method, plan, 3)),
            expected,
            "{method:?} in shards\n{text}"
        ),
        _ => {}
    }
    if single.counts().objects() <= most_to_recount {
        assert_plain_solvers_agree(&single, plan, text);
    }
    single.verdict()
}

fn assert_generated_files_agree(
    generate: fn(&mut Rng) -> String,
    usual_cases: u64,
    most_to_recount: u128,
) {
    let verdicts = cases(usual_cases).map(|seed| {
        let random = &mut Rng::with_seed(seed);
        assert_every_way_agrees(&generate(random), random, most_to_recount)
    });
    // A generator that gave only one kind of verdict would test little.
    let counts = verdicts.counts_by(|verdict| verdict.to_string());
    let is_full_run = cases(usual_cases).end >= usual_cases;
    for verdict in ["holds", "refuted"].into_iter().chain(is_full_run.then_some("error")) {
        assert!(counts.get(verdict).is_some_and(|&count| count >= 2), "{counts:?}");
    }
}

#[test]
fn families_and_single_sets_give_the_same_bytes_as_the_plain_solver() {
    assert_generated_files_agree(claims::dice_file, 150, 600);
}

#[test]
fn blocks_and_single_rows_give_the_same_bytes_as_the_plain_solver() {
    assert_generated_files_agree(claims::endnim_file, 120, 1_200);
}

#[test]
fn rows_judged_in_columns_give_the_same_bytes_as_the_plain_solver() {
    assert_generated_files_agree(claims::heights_file, 300, 600);
}

#[test]
fn tall_rows_and_low_rows_give_the_same_bytes_as_the_plain_solver() {
    assert_generated_files_agree(claims::shaped_file, 60, 150);
}

#[test]
fn shaped_tasks_that_are_always_due_count_each_row_once() {
    for bounds in ["max_stacks = 4, max_height = 14", "max_stacks = 15, max_height = 2"] {
        let text = format!(
            "domain = 'endnim'\nclaim = 'nim_value(row) != row[1] or boxes % 3 > 0'\n\
             rules.take = [2, 3]\ntally.first = '[row[0], tame(row)]'\n\
             bounds = {{ min_boxes = 22, {bounds} }}"
        );
        let in_chaos = sweep(&text, Method::Auto, PLAN, Some(&mut Rng::with_seed(1)));
        assert_eq!(spelled(&in_chaos), spelled(&sweep(&text, Method::Single, PLAN, None)));
    }
}

#[test]
fn derived_rows_and_sums_give_the_same_bytes_as_the_plain_solver() {
    assert_generated_files_agree(claims::derived_file, 100, 300);
}

#[test]
fn what_keeps_rows_out_of_batches_is_named() {
    let slow_parts = |lines: &str| {
        let text = format!("domain = 'endnim'\nbounds.max_boxes = 11\n{lines}");
        let conjecture = load(&text, Method::Bulk);
        let tasks = conjecture.space.tasks(11).into_iter().map(|task| (task, 1.0)).collect_vec();
        let sample =
            conjecture.space.worker().sample(&tasks, Sampling::patient(Duration::ZERO)).unwrap();
        let parts = sample.slow_parts.iter();
        parts.map(|slow| conjecture.claim.program.quote(slow.span)).collect_vec()
    };
    assert_eq!(slow_parts("claim = 'max(row) / row[-1] > 0'"), ["max(row) / row[-1]"]);
    assert_eq!(slow_parts("claim = 'nim_value(row * 6) >= 0'"), ["nim_value(row * 6)"]);
    assert_eq!(slow_parts("claim = 'is_p(row, row)'\nrules.take = [2, 3]"), ["is_p(row, row)"]);
    for claim in [
        "is_p(row, row)",
        "mex(nim_value(o) for o in options(row)) == nim_value(row)",
        "all(phi(row[:i]) != phi(sorted(row[i:])) for i in range(row[0]))",
    ] {
        assert_eq!(slow_parts(&format!("claim = '{claim}'")), [""; 0]);
    }
}

#[test]
fn full_batches_agree_with_single_rows_when_some_are_turned_listed_or_given_up() {
    let text = "domain = 'endnim'\nassume = 'row[stacks // 2] < 3'\nbounds = { min_boxes = 19, max_boxes = 19 }\n\
        claim = '1 / row[1] > 0.4 if max(row) == 7 else sum(row[::2]) != 2 * row[0] + 5'\n\
        tally = { first = 'row[0] / 2', rises = 'sum(a < b for a, b in zip(row, row[1:]))' }";
    let single = sweep(text, Method::Single, PLAN, None);
    assert!(
        single.counts().columns()[..4].iter().all(|&count| count > 10_000),
        "{:?}",
        single.counts()
    );
    assert_eq!(spelled(&sweep(text, Method::Bulk, PLAN, None)), spelled(&single));
}

#[test]
fn an_overdue_task_judges_one_object_at_most_so_that_a_slow_claim_is_saved_often() {
    let rows = "domain = 'endnim'\nclaim = 'nim_value(row[1:]) < 99'\nbounds = { max_boxes = 13 }";
    let sets = "domain = 'dice'\nclaim = 'p(3) > 0'\nbounds = { max_face = 3 }";
    for (text, method) in [(rows, Method::Bulk), (rows, Method::Single), (sets, Method::Single)] {
        let conjecture = load(text, method);
        let mut worker = conjecture.space.worker();
        let mut judged = 0;
        let mut tasks = conjecture.space.tasks(0);
        while let Some(task) = tasks.pop() {
            let mut sink = Sink::new(1, Cutoffs::closed(), long_past());
            tasks.extend(worker.run(&task, &mut sink).unwrap());
            let objects: u128 = sink.totals.sizes.values().map(|size| size.counts.objects()).sum();
            assert!(objects <= 1, "{objects} in {task:?}");
            judged += objects;
        }
        assert_eq!(Some(judged), conjecture.space.objects());
    }
}

#[test]
fn convergence_by_families_is_that_of_single_sets_where_some_diverge_and_some_are_unknown() {
    for play in ["normal", "misere"] {
        let text = format!(
            "domain = 'dice'\nclaim = 'converges'\nrules.play = '{play}'\n\
             bounds = {{ max_face = 5, max_sides = 3, max_dice = 4, horizon = 60 }}"
        );
        let single = sweep(&text, Method::Single, PLAN, None);
        assert!(single.counts().failed > 0 && single.counts().undecided > 0);
        assert_eq!(spelled(&sweep(&text, Method::Bulk, PLAN, None)), spelled(&single));
    }
}

#[test]
fn heap_games_agree_with_the_plain_solver_however_the_work_is_cut() {
    for (seed, rules) in [
        "",
        "rules.take = [2, 3]",
        "rules.code = '0.77'",
        "rules.code = '4.7'",
        "rules.code = '0.123'",
    ]
    .iter()
    .enumerate()
    {
        let text = format!(
            "domain = 'heap'\nclaim = 'tame(heaps) and is_p(heaps, [heap], 1) != (nim_value(heaps) == 1)'\n{rules}\n\
             bounds = {{ max_heap = 6, max_heaps = 2 }}\n\
             tally = {{ genus = 'genus(heaps)', pattern = 'pattern(heaps)', phi = 'phi(heaps)', moves = 'options(heaps)' }}"
        );
        assert_every_way_agrees(&text, &mut Rng::with_seed(seed as u64), u128::MAX);
    }
}

#[test]
#[ignore = "sweeps two billion sets"]
fn a_family_of_two_billion_sets_is_counted_exactly() {
    let counts =
        plain_sweep("domain = 'dice'\nclaim = 'p(50) >= 1/2'\nbounds.max_face = 5").counts();
    assert_eq!((counts.objects(), counts.failed), (2_147_483_647, 280_700_881));
}

#[test]
fn a_tally_with_too_many_values_is_an_error_at_the_first_size_that_overflows() {
    let findings =
        plain_sweep("domain = 'endnim'\nclaim = 'true'\nbounds.max_boxes = 40\ntally.row = 'row'");
    // There are 65,790 rows up to 17 boxes, and 65,792 more with 18.
    assert_eq!((findings.verdict(), findings.complete_through), (Verdict::Error, Some(17)));
    assert!(findings.error.unwrap().contains("limit of 100,000"));
}

#[test]
fn the_stated_number_of_objects_is_the_number_swept() {
    let mut random = Rng::with_seed(7);
    for _ in 0..40 {
        let least = random.u32(0..4);
        let stacks = random.u32(4..8);
        let height = random.u32(1..7);
        let text = format!(
            "domain = 'endnim'\nclaim = 'true'\n\
             bounds = {{ min_boxes = {}, min_stacks = {least}, max_stacks = {stacks}, max_height = {height} }}",
            random.u32(0..4)
        );
        let findings = plain_sweep(&text);
        assert_eq!(
            findings.conjecture.space.objects(),
            Some(findings.counts().objects()),
            "{text}"
        );
    }
}

#[test]
fn a_sample_gives_up_long_before_a_bound_that_is_out_of_reach() {
    let text = "claim = 'nim_value(position) >= 0'\nbounds.max_size = 1000000\n[game]\n\
        positions = '[size]'\nsize = 'position'\n\
        moves = 'range(position)'";
    let sample = |text: &str, most| {
        let space = &load(text, Method::Auto).space;
        let tasks = space.stand_ins(0);
        let sizes: f64 = tasks.iter().map(|(_, times)| times).sum();
        assert_eq!(sizes, f64::from(space.largest_size()));
        space.worker().sample(&tasks, Sampling { usual: Duration::ZERO, most }).unwrap().seconds
    };
    assert_eq!(sample(text, Duration::from_millis(20)), None);
    assert!(sample(&text.replace("1000000", "50"), Duration::from_secs(60)).is_some());
}
