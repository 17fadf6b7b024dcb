//! The exact sum over subsets, with no fit of any one of them and none stored.
//!
//! The walk goes down the tree of subsets taking one Schur complement for each column that
//! enters, and carries the weighted moments of β back up: constant work per subset on
//! average. The last columns are decided beforehand, differently in each task and vector lane.
//! Matrices are packed lower triangles, so that dropping the last column is taking a prefix.

use fearless_simd::{dispatch, f64x8, prelude::*};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use super::Moments;
use super::sweep::{DEPENDENT, PERFECT, Sweep};
use super::tally::{REPORTED, Subset, Tally};
use crate::{Progress, Result, simd::level};

/// Eight lanes on every processor, so that sums are taken in one order.
const LANE_COLUMNS: usize = 3;
const LANES: usize = 1 << LANE_COLUMNS;

pub fn tally(moments: &Moments, progress: &Progress) -> Result<Tally> {
    let columns = moments.columns();
    let task_columns = columns.saturating_sub(15).min(10);
    let free = columns.saturating_sub(task_columns + LANE_COLUMNS);
    // No subset fits better than all the columns, so weights relative to that cannot overflow.
    let full = Sweep::of(moments, (1..=columns).rev());
    let least = match full.size() < moments.largest_subset() {
        true => full.unexplained(),
        false => PERFECT,
    };
    let tallies = (0..1u64 << task_columns).into_par_iter().map(|task| {
        progress.check()?;
        Ok(dispatch!(level(), simd => run(simd, moments, least, free, task)))
    });
    Ok(Tally::sum(columns, &tallies.collect::<Result<Vec<_>>>()?))
}

/// Where row `row` of a packed lower triangle starts.
const fn start(row: usize) -> usize {
    row * (row + 1) / 2
}

/// Eight subsets that differ only in the columns decided beforehand.
#[derive(Clone, Copy)]
struct Node<S: Simd> {
    /// N^(-p/2), or 0 for a subset that is skipped with all that extend it.
    prior: f64x8<S>,
    /// N - p - 1.
    freedom: f64x8<S>,
    /// The free columns that have entered: bit j - 1 for column j.
    members: u64,
}

struct Walk<S: Simd> {
    simd: S,
    rows: usize,
    /// N^(-1/2), the price of a column.
    penalty: f64,
    /// A lower bound on 1 - R².
    least: f64,
    /// The ratio of `least` to 1 - R² below which a weight would underflow.
    negligible: f64,
    /// Each lane's columns among those decided beforehand.
    decided: [u64; LANES],
    inclusion: Vec<f64x8<S>>,
    heaviest: Vec<(f64, u64)>,
    /// The weight that a subset must pass to join `heaviest`.
    threshold: f64,
}

#[simd]
fn run<S: Simd>(simd: S, moments: &Moments, least: f64, free: usize, task: u64) -> Tally {
    let (columns, rows) = (moments.columns(), moments.rows as f64);
    let zero = f64x8::splat(simd, 0.0);
    let pairs = || (0..=columns).flat_map(|i| (0..=i).map(move |j| (i, j)));
    let decided = std::array::from_fn(|lane| (task << LANE_COLUMNS | lane as u64) << free);
    let mut walk = Walk {
        simd,
        rows: moments.rows,
        penalty: rows.sqrt().recip(),
        least,
        negligible: (-900.0 / rows).exp(),
        decided,
        inclusion: vec![zero; columns + 1],
        heaviest: Vec::new(),
        threshold: 0.0,
    };
    let root = Node {
        // With under three columns, some lanes have no subset to take.
        prior: f64x8::from_fn(simd, |lane| f64::from(decided[lane] >> columns == 0)),
        freedom: zero + (rows - 1.0),
        members: 0,
    };
    let schur: Vec<_> = pairs().map(|at| zero + moments.correlation[at]).collect();
    let mut second = vec![zero; schur.len()];
    let mut scratch = vec![zero; (1..=columns).map(|j| 2 * start(j) + j).sum()];
    let noise = follow(
        simd,
        &mut walk,
        columns,
        free,
        root,
        &schur,
        &mut second,
        &mut scratch,
    );

    let total = |lanes: f64x8<S>| lanes.as_slice().iter().sum::<f64>();
    let mut tally = Tally::new(columns);
    for ((i, j), &sum) in pairs().zip(&second) {
        tally.second[(i, j)] = total(sum);
        tally.second[(j, i)] = total(sum);
    }
    tally.noise = total(noise);
    for (sum, &lanes) in tally.inclusion.iter_mut().zip(&walk.inclusion) {
        *sum = total(lanes);
    }
    tally
        .heaviest
        .extend(walk.heaviest.iter().map(|&(weight, members)| Subset {
            columns: (0..columns).filter(|j| members >> j & 1 == 1).collect(),
            probability: weight,
        }));
    tally
}

/// Takes `column` in the lanes that have it, and so on down to the `free` columns.
#[simd]
#[expect(
    clippy::too_many_arguments,
    reason = "the arguments of `visit`, and where to stop"
)]
fn follow<S: Simd>(
    simd: S,
    walk: &mut Walk<S>,
    column: usize,
    free: usize,
    node: Node<S>,
    schur: &[f64x8<S>],
    second: &mut [f64x8<S>],
    scratch: &mut [f64x8<S>],
) -> f64x8<S> {
    if column == free {
        return visit(simd, walk, free, node, schur, second, scratch);
    }
    let taken = f64x8::from_fn(simd, |lane| (walk.decided[lane] >> (column - 1) & 1) as f64);
    let (mut step, scratch) = Step::new(column, scratch);
    let child = step.down(walk, node, taken, schur);
    let noise = follow(
        simd,
        walk,
        column - 1,
        free,
        child,
        step.schur,
        step.second,
        scratch,
    );
    step.up(walk, taken, noise, second);
    noise
}

/// Adds to `second` the node's subset and all that extend it with the first `columns`
/// columns. Returns their Σ w s².
#[simd]
fn visit<S: Simd>(
    _: S,
    walk: &mut Walk<S>,
    columns: usize,
    node: Node<S>,
    schur: &[f64x8<S>],
    second: &mut [f64x8<S>],
    scratch: &mut [f64x8<S>],
) -> f64x8<S> {
    let mut noise = walk.weigh(node, schur[0], &mut second[0]);
    // Most entries are of the first columns, whose loops unroll when their number is a constant.
    if columns >= 1 {
        noise += enter(walk, 1, node, schur, second, scratch);
    }
    if columns >= 2 {
        noise += enter(walk, 2, node, schur, second, scratch);
    }
    if columns >= 3 {
        noise += enter(walk, 3, node, schur, second, scratch);
    }
    for column in 4..=columns {
        noise += enter(walk, column, node, schur, second, scratch);
    }
    noise
}

/// As [`visit`], for the subsets in which `column` is the last to extend the node's.
#[inline(always)]
fn enter<S: Simd>(
    walk: &mut Walk<S>,
    column: usize,
    node: Node<S>,
    schur: &[f64x8<S>],
    second: &mut [f64x8<S>],
    scratch: &mut [f64x8<S>],
) -> f64x8<S> {
    let all = f64x8::splat(walk.simd, 1.0);
    let (mut step, scratch) = Step::new(column, scratch);
    let mut child = step.down(walk, node, all, schur);
    child.members |= 1 << (column - 1);
    let noise = match column {
        1 => walk.weigh(child, step.schur[0], &mut step.second[0]),
        _ if child.prior.simd_gt(0.0).any_true() => visit(
            walk.simd,
            walk,
            column - 1,
            child,
            step.schur,
            step.second,
            scratch,
        ),
        _ => return f64x8::splat(walk.simd, 0.0),
    };
    step.up(walk, all, noise, second);
    noise
}

/// One column's entry: the state of the columns before it, once it is regressed out.
struct Step<'a, S: Simd> {
    schur: &'a mut [f64x8<S>],
    second: &'a mut [f64x8<S>],
    /// The regression of each earlier column, and the response, on this one.
    slopes: &'a mut [f64x8<S>],
    inverse_pivot: f64x8<S>,
}

impl<'a, S: Simd> Step<'a, S> {
    #[inline(always)]
    fn new(column: usize, scratch: &'a mut [f64x8<S>]) -> (Self, &'a mut [f64x8<S>]) {
        let inverse_pivot = scratch[0];
        let (schur, scratch) = scratch.split_at_mut(start(column));
        let (second, scratch) = scratch.split_at_mut(start(column));
        let (slopes, scratch) = scratch.split_at_mut(column);
        (
            Self {
                schur,
                second,
                slopes,
                inverse_pivot,
            },
            scratch,
        )
    }

    /// Enters the column in the lanes where `taken` is 1 rather than 0.
    #[inline(always)]
    fn down(
        &mut self,
        walk: &Walk<S>,
        node: Node<S>,
        taken: f64x8<S>,
        schur: &[f64x8<S>],
    ) -> Node<S> {
        let zero = f64x8::splat(walk.simd, 0.0);
        let column = self.slopes.len();
        let row = &schur[start(column)..=start(column) + column];
        let fits = row[column].simd_gt(DEPENDENT) & node.freedom.simd_gt(1.5);
        self.inverse_pivot = fits.select(taken / row[column], zero);
        for i in 0..column {
            self.slopes[i] = row[i] * self.inverse_pivot;
            for (j, &along) in row[..=i].iter().enumerate() {
                let at = start(i) + j;
                self.schur[at] = (-self.slopes[i]).mul_add(along, schur[at]);
                self.second[at] = zero;
            }
        }
        let entered = fits.select(node.prior * walk.penalty, zero);
        Node {
            prior: taken.simd_gt(0.0).select(entered, node.prior),
            freedom: node.freedom - fits.select(taken, zero),
            members: node.members,
        }
    }

    /// The column's coefficient is -slopes · v, which gives its moments from those of v.
    #[inline(always)]
    fn up(&self, walk: &mut Walk<S>, taken: f64x8<S>, noise: f64x8<S>, second: &mut [f64x8<S>]) {
        let column = self.slopes.len();
        let (earlier, row) = second[..=start(column) + column].split_at_mut(start(column));
        let mut square = noise * self.inverse_pivot;
        for i in 0..column {
            let mut product = f64x8::splat(walk.simd, 0.0);
            for j in 0..=i {
                earlier[start(i) + j] += self.second[start(i) + j];
                product = self.second[start(i) + j].mul_add(self.slopes[j], product);
            }
            for j in i + 1..column {
                product = self.second[start(j) + i].mul_add(self.slopes[j], product);
            }
            row[i] -= product;
            square = product.mul_add(self.slopes[i], square);
        }
        row[column] += square;
        walk.inclusion[column] += self.second[0] * taken;
    }
}

impl<S: Simd> Walk<S> {
    /// Adds the node's own weight w to `total`, and returns w s².
    #[inline(always)]
    fn weigh(&mut self, node: Node<S>, unexplained: f64x8<S>, total: &mut f64x8<S>) -> f64x8<S> {
        let zero = f64x8::splat(self.simd, 0.0);
        let unexplained = unexplained.max(self.least);
        let ratio = (zero + self.least) / unexplained;
        let counts = ratio.simd_gt(self.negligible) & node.freedom.simd_lt(self.rows as f64 - 1.5);
        // ratio^(N/2) by squaring, which is cheaper than a logarithm and an exponential.
        let mut power = counts.select(ratio, zero);
        let mut weight = counts.select(node.prior, zero);
        if self.rows % 2 == 1 {
            weight *= power.sqrt();
        }
        let mut exponent = self.rows / 2;
        while exponent > 1 {
            if exponent % 2 == 1 {
                weight *= power;
            }
            power *= power;
            exponent /= 2;
        }
        weight *= power;
        if weight.simd_gt(self.threshold).any_true() {
            self.remember(weight.to_array(), node.members);
        }
        *total += weight;
        weight * unexplained / node.freedom
    }

    #[cold]
    fn remember(&mut self, weights: [f64; LANES], members: u64) {
        for (weight, decided) in std::iter::zip(weights, self.decided) {
            if weight > self.threshold {
                let place = self.heaviest.partition_point(|other| other.0 >= weight);
                self.heaviest.insert(place, (weight, members | decided));
                self.heaviest.truncate(REPORTED);
                self.threshold = self.heaviest.get(REPORTED - 1).map_or(0.0, |last| last.0);
            }
        }
    }
}
