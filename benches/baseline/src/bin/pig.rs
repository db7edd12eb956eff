//! The first player's chance in games/pig.toml, in doubles and so without a proven bound.

use baseline::size;

fn main() {
    let goal = size();
    let mut chances = vec![0.0f64; goal * goal * goal];
    let place = |i: usize, j: usize, k: usize| (i * goal + j) * goal + k;
    // Holding raises the sum of the scores, so each pair of scores is solved by itself.
    for sum in (0..2 * goal - 1).rev() {
        for low in (sum + 1).saturating_sub(goal)..=sum / 2 {
            let mut change = 1.0f64;
            // Rounding can keep a smaller change alive for ever.
            while change > 1e-12 {
                change = 0.0;
                for (i, j) in [(low, sum - low), (sum - low, low)] {
                    for k in (0..goal - i).rev() {
                        let after = |k| if i + k < goal { chances[place(i, j, k)] } else { 1.0 };
                        let bust = 1.0 - chances[place(j, i, 0)];
                        let roll = (bust + (2..7).map(|r| after(k + r)).sum::<f64>()) / 6.0;
                        let hold = if k > 0 { 1.0 - chances[place(j, i + k, 0)] } else { 0.0 };
                        let old = std::mem::replace(&mut chances[place(i, j, k)], roll.max(hold));
                        change = change.max((roll.max(hold) - old).abs());
                    }
                }
            }
        }
    }
    println!("{:.9}", chances[0]);
}
