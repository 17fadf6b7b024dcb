//! What the judges of residues learn from: real decoys, and counterfeits of experimental structures.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::checkpoint::Run;
use super::counterfeit::{Counterfeit, Trick};
use super::crystals::Crystal;
use super::families::families;
use crate::Result;
use crate::esm::ContactPredictor;
use crate::learn::targets::{Example, Target};
use crate::ranking::expected::Expected;
use crate::ranking::networks::Networks;
use crate::ranking::networks::evidence::Evidence;
use crate::ranking::{Ranker, Scoring};
use crate::sequence::Sequence;
use crate::structure::Neighbours;

/// So many experimental structures are counterfeited at most, of these lengths.
const COUNTERFEITED: usize = 1500;
const LENGTHS: std::ops::Range<usize> = 25..330;
const COUNTERFEIT_VISITS: f64 = 0.5;
/// The spread of GDT_TS past which a pool counts for no more.
const WIDE_SPREAD: f64 = 0.15;
/// Among real decoys a chain with few contacts is nearly always wrong, but many are so in their
/// complex or their membrane. This share of the experimental structures, the loosest, is taught more.
const LOOSE_SHARE: f64 = 0.12;
const LOOSE_LENGTHS: std::ops::Range<usize> = 40..600;
const LOOSE_VISITS: f64 = 2.0;
/// A language model reads so many targets of one family at most, up to these lengths: of a varied pool, and of any other.
const READ_IN_FAMILY: usize = 3;
const LONGEST_READ: [usize; 2] = [400, 120];
const TRICKS: [Trick; 10] = {
    use Trick::*;
    [
        Spoiled, Noise, Spoiled, Repeat, Spoiled, Noise, Squeezed, Spoiled, Repeat, Noise,
    ]
};

/// One model, and the truth about it.
pub(super) struct Lesson {
    pub evidence: Evidence,
    pub lddt: Vec<Option<f32>>,
}

/// The models of one protein, its native first.
pub(super) struct Course {
    /// Its share of the training, in visits for each pass.
    pub visits: f64,
    /// Counterfeits have none, and are never held out.
    pub family: Option<usize>,
    pub lessons: Vec<Lesson>,
}

/// A course for each target, in their order.
pub(super) fn of_targets(
    targets: &mut [Target],
    networks: &Networks,
    scoring: &Scoring,
    run: &Run,
) -> Result<Vec<Course>> {
    let native = |target: &Target| Sequence::of(&target.examples[0].placed.backbone);
    let families = families(&targets.iter().map(native).collect::<Vec<_>>());
    run.progress.start("evidence", targets.len());
    let lesson = |example: &mut Example| Lesson {
        evidence: networks.evidence(
            &example.placed.backbone,
            &mut example.scored.residues,
            &scoring.reference,
        ),
        lddt: example.similarity.residue_lddt.clone(),
    };
    let course = |(target, &family): (&mut Target, &usize)| {
        // A large pool or a large family counts for more, but less than in proportion; and a pool counts
        // for more the more its models differ.
        let kin = families.iter().filter(|&&other| other == family).count();
        let visits = (target.list(false).len() as f64 / kin as f64).sqrt()
            * (0.7 + 8.0 * (target.spread() / WIDE_SPREAD).min(1.0));
        let lessons = target.examples.iter_mut().map(lesson).collect();
        run.progress.step().map(|()| Course {
            visits,
            family: Some(family),
            lessons,
        })
    };
    targets.par_iter_mut().zip(&families).map(course).collect()
}

/// Those with the fewest neighbours for their length.
fn loosest<'a>(crystals: &[&'a Crystal]) -> Vec<&'a Crystal> {
    const REACH: f32 = 14.0;
    let mut fitting = Vec::from_iter(
        crystals
            .iter()
            .copied()
            .filter(|crystal| LOOSE_LENGTHS.contains(&crystal.backbone.len())),
    );
    fitting.sort_by_cached_key(|crystal| {
        let points = Vec::from_iter(crystal.backbone.residues.iter().map(|residue| residue.ca));
        let neighbours = Neighbours::new(&points);
        let pairs: usize = points
            .iter()
            .map(|&point| neighbours.around(point, REACH).len())
            .sum();
        // A globule's residues gain neighbours about as the fourth root of its length.
        (1e3 * pairs as f64 / (points.len() as f64).powf(1.25)) as u64
    });
    fitting.truncate((LOOSE_SHARE * fitting.len() as f64) as usize);
    fitting
}

/// `field` is a ranker without networks.
pub(super) fn of_crystals(
    crystals: &[&Crystal],
    networks: &Networks,
    field: &Ranker,
    run: &Run,
) -> Result<Vec<Course>> {
    let fitting: Vec<_> = crystals
        .iter()
        .filter(|crystal| LENGTHS.contains(&crystal.backbone.len()))
        .collect();
    let count = fitting.len().min(COUNTERFEITED);
    let usual = (0..count).map(|k| {
        (
            *fitting[k * fitting.len() / count],
            TRICKS[k % TRICKS.len()],
            COUNTERFEIT_VISITS,
        )
    });
    let loose = loosest(crystals)
        .into_iter()
        .zip([Trick::Spoiled, Trick::Noise].into_iter().cycle());
    let chosen =
        Vec::from_iter(usual.chain(loose.map(|(crystal, trick)| (crystal, trick, LOOSE_VISITS))));
    run.progress.start("counterfeits", chosen.len());
    let lesson = |Counterfeit { backbone, lddt }| {
        let mut features = field.assess(&backbone).ok()?.residues;
        let evidence = networks.evidence(&backbone, &mut features, &field.scoring().reference);
        Some(Lesson {
            evidence,
            lddt: lddt.into_iter().map(Some).collect(),
        })
    };
    let course = |k: usize| {
        let (crystal, trick, visits) = chosen[k];
        let pair = Counterfeit::pair(
            &crystal.backbone,
            trick,
            &mut ChaCha8Rng::seed_from_u64(run.seed << 32 | k as u64),
        );
        let lessons: Option<Vec<Lesson>> = pair.into_iter().map(lesson).collect();
        run.progress.step().map(|()| {
            lessons.map(|lessons| Course {
                visits,
                family: None,
                lessons,
            })
        })
    };
    (0..chosen.len())
        .into_par_iter()
        .filter_map(|k| course(k).transpose())
        .collect()
}

/// Adds the contacts that a language model expects, for the targets that repay its cost. Returns
/// which those are; to the judges, the others are sequences of which it knows nothing.
pub(super) fn add_contacts(
    targets: &mut [Target],
    courses: &mut [Course],
    predictor: &ContactPredictor,
    run: &Run,
) -> Result<Vec<bool>> {
    let (mut counts, mut is_read) = (vec![0; targets.len()], Vec::new());
    for (target, course) in targets.iter_mut().zip(courses) {
        let sequence = Sequence::of(&target.list(false)[0].placed.backbone);
        let count = &mut counts[course.family.unwrap_or_default()];
        let is_wanted = sequence.len() <= LONGEST_READ[usize::from(!target.is_varied())]
            && *count < READ_IN_FAMILY;
        is_read.push(is_wanted);
        if !is_wanted {
            continue;
        }
        *count += 1;
        let expected = Expected::new(predictor, [&sequence], run.progress)?;
        for (example, lesson) in target.examples.iter_mut().zip(&mut course.lessons) {
            let backbone = &example.placed.backbone;
            if let Some(placement) = sequence.place(&Sequence::of(backbone)) {
                let contacts = expected.among(&sequence, placement.positions.into_iter());
                lesson
                    .evidence
                    .expect(&contacts, backbone, &mut example.scored.residues);
            }
        }
    }
    Ok(is_read)
}
