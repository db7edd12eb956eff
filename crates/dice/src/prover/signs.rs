//! The sign automaton. A pile is a sure win if some die lands only on sure losses, and a sure loss
//! if every face of every die lands on a sure win; otherwise it is blank. Filling in a blank never
//! removes a later sign.
//!
//! More dice make more wins and fewer losses. So a family is bracketed by two automata, one that
//! gives every sign that some member might, and one that gives only those that all members do.

use crate::solver::{Rack, indices};

const WIN: u8 = 1;
const LOSS: u8 = 2;
/// A run that has not repeated after this many piles shows nothing.
const LONGEST_RUN: usize = 1_000_000;

/// The signs of the last piles, newest first.
pub type Signs = smallvec::SmallVec<[u8; 16]>;

pub fn signs(values: impl Iterator<Item = i8>) -> Signs {
    values.map(|sign| [LOSS, 0, WIN][(sign + 1) as usize]).collect()
}

/// What becomes of the signs in a window.
pub enum Fate {
    Dies,
    /// They end in this cycle, spelled oldest first in `+`, `-` and `0`.
    Survives(String),
    TooLong,
}

/// The dice that can make a win, and the faces that must all allow a loss.
pub struct Automaton<'a> {
    winners: Vec<&'a [u32]>,
    faces: Vec<u32>,
}

impl<'a> Automaton<'a> {
    pub fn new(
        rack: &'a Rack,
        winners: impl Iterator<Item = usize>,
        losers: impl Iterator<Item = usize>,
    ) -> Self {
        // Every member of a family shows the largest face, even if no required die does.
        let mut shown = vec![false; rack.largest_face() + 1];
        shown[rack.largest_face()] = true;
        losers.flat_map(|die| rack.die(die)).for_each(|&face| shown[face as usize] = true);
        let faces = (1..shown.len() as u32).filter(|&face| shown[face as usize]).collect();
        Automaton { winners: winners.map(|die| rack.die(die)).collect(), faces }
    }

    fn next(&self, window: &[u8]) -> u8 {
        let wins = self.winners.iter().any(|die| lands_on(LOSS, die, window));
        u8::from(wins) * WIN + u8::from(lands_on(WIN, &self.faces, window)) * LOSS
    }

    fn step(&self, window: &mut [u8]) {
        let next = self.next(window);
        window.rotate_right(1);
        window[0] = next;
    }

    /// Runs until the window repeats, by Brent's method.
    pub fn fate(&self, start: &Signs) -> Fate {
        let mut window = start.clone();
        let mut marked = start.clone();
        let mut since_mark = 0usize;
        for piles in 1..=LONGEST_RUN {
            self.step(&mut window);
            since_mark += 1;
            if window.iter().all(|&sign| sign == 0) {
                return Fate::Dies;
            }
            if window == marked {
                let spell = |_| {
                    self.step(&mut window);
                    ['0', '+', '-', '?'][window[0] as usize]
                };
                return Fate::Survives((0..since_mark).map(spell).collect());
            }
            if piles.is_power_of_two() {
                marked.copy_from_slice(&window);
                since_mark = 0;
            }
        }
        Fate::TooLong
    }

    /// Follows this automaton, which has fewer signs than `generous`, to a die of `free` that makes
    /// them differ.
    pub fn deciding_die(
        &self,
        generous: &Automaton,
        start: &Signs,
        rack: &Rack,
        free: &[usize],
    ) -> Option<usize> {
        let mut window = start.clone();
        for _ in 0..LONGEST_RUN {
            let extra = generous.next(&window) & !self.next(&window);
            if extra & WIN != 0 {
                return free.iter().copied().find(|&die| lands_on(LOSS, rack.die(die), &window));
            } else if extra & LOSS != 0 {
                return free.iter().copied().find(|&die| !lands_on(WIN, rack.die(die), &window));
            }
            self.step(&mut window);
        }
        None
    }

    /// The windows without blanks that may survive. The rest die within a few laps, which is tried
    /// 64 at a time.
    pub fn lasting_windows(&self, length: usize) -> impl Iterator<Item = Signs> {
        // Each lane is one window. Entry `i` has the lanes whose number has bit `i` set.
        const LOW_BITS: [u64; 6] = [
            0xaaaa_aaaa_aaaa_aaaa,
            0xcccc_cccc_cccc_cccc,
            0xf0f0_f0f0_f0f0_f0f0,
            0xff00_ff00_ff00_ff00,
            0xffff_0000_ffff_0000,
            0xffff_ffff_0000_0000,
        ];
        const LAPS: usize = 8;
        const WINS: usize = 0;
        const LOSSES: usize = 1;
        let mut history: Vec<[u64; 2]> = Vec::with_capacity((1 + LAPS) * length);
        (0..1u64 << length).step_by(64).flat_map(move |first| {
            let wins_at = |back: usize| {
                let in_every_lane = if (first >> back) & 1 == 1 { u64::MAX } else { 0 };
                LOW_BITS.get(back).copied().unwrap_or(in_every_lane)
            };
            history.clear();
            history.extend((0..length).rev().map(|back| [wins_at(back), !wins_at(back)]));
            let mut alive = u64::MAX >> 64u32.saturating_sub(1 << length);
            for _ in 0..LAPS {
                let mut signed = 0;
                for _ in 0..length {
                    let all = |kind: usize, faces: &[u32]| {
                        faces.iter().fold(u64::MAX, |all, &face| {
                            all & history[history.len() - face as usize][kind]
                        })
                    };
                    let next = [
                        self.winners.iter().fold(0, |any, die| any | all(LOSSES, die)),
                        all(WINS, &self.faces),
                    ];
                    signed |= next[WINS] | next[LOSSES];
                    history.push(next);
                }
                alive &= signed;
                if alive == 0 {
                    break;
                }
            }
            let window = move |lane| {
                let wins = first | lane as u64;
                signs((0..length).map(|back| if (wins >> back) & 1 == 1 { 1 } else { -1 }))
            };
            indices(alive.into()).map(window)
        })
    }
}

fn lands_on(sign: u8, faces: &[u32], window: &[u8]) -> bool {
    faces.iter().all(|&face| window[face as usize - 1] & sign != 0)
}
