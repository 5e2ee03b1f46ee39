//! Scores the diagnosis on simulated traffic. `bench/diagnosis/run` starts it.

use std::env::args;
use std::time::Instant;

use tokenglass_analysis::{Subject, diagnose};
use tokenglass_model::Turn;
use tokenglass_simulator::{Trial, World, scenarios};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let usage = "usage: cases|mix|random|healthy|speed FIRST_SEED COUNT";
    let [_, part, first, count] =
        <[String; 4]>::try_from(args().collect::<Vec<_>>()).or(Err(usage))?;
    let (first, count): (u64, u64) = (first.parse()?, count.parse()?);
    let seeds = first..first + count;
    match part.as_str() {
        "cases" => cases(seeds),
        "mix" => mix(seeds),
        "random" => {
            let right = score(seeds.map(scenarios::random), |trial| {
                trial.found_lead() == trial.true_lead()
            });
            println!("simulated: the leading cause is right in {right} of {count}");
        }
        "healthy" => {
            let quiet = score(seeds.map(scenarios::healthy), |trial| trial.found_lead().is_none());
            println!("simulated: {} of {count} healthy worlds have a finding", count - quiet);
        }
        "speed" => speed(first, count as usize)?,
        _ => Err(usage)?,
    }
    Ok(())
}

/// Counts the worlds that pass, and describes the others.
fn score(worlds: impl Iterator<Item = World>, passes: impl Fn(&Trial) -> bool) -> u64 {
    let mut passed = 0;
    for world in worlds {
        let trial = Trial::run(&world);
        if passes(&trial) {
            passed += 1;
            continue;
        }
        println!(
            "seed {}, {} of {} turns: planted {:.0?}",
            world.seed,
            world.metric(),
            world.turns,
            trial.planted
        );
        world.incidents.iter().for_each(|incident| println!("  {incident:.2?}"));
        for finding in &trial.diagnosis.findings {
            println!("  found {} of {}: {}", finding.turns, finding.exposed, finding.sentence);
        }
    }
    passed
}

fn cases(seeds: std::ops::Range<u64>) {
    let all: Vec<_> = seeds.map(scenarios::cases).collect();
    for place in 0..all.first().map_or(0, Vec::len) {
        let case = &all[0][place];
        let solved = score(all.iter().map(|cases| cases[place].world.clone()), |trial| {
            case.is_solved_by(trial)
        });
        println!("simulated: {}: cause, segment and time in {solved} of {}", case.name, all.len());
    }
}

fn mix(seeds: std::ops::Range<u64>) {
    for seed in seeds {
        let trial = Trial::run(&scenarios::mix(seed));
        let found = scenarios::MIX.map(|(fault, _)| 100.0 * trial.found_share(fault.cause()));
        let errors = found
            .iter()
            .zip(scenarios::MIX)
            .map(|(found, (_, share))| (found - 100.0 * share).abs());
        println!(
            "simulated: seed {seed}: {found:.1?}, at most {:.1} points off",
            errors.fold(0.0, f64::max)
        );
    }
}

/// Times the analysis alone, on one world's turns repeated up to `rows`.
fn speed(seed: u64, rows: usize) -> Result<(), Box<dyn std::error::Error>> {
    let world = World { turns: 20_000, ..scenarios::mix(seed) };
    let turns = Trial::run(&world).turns;
    let repeated = (0..rows).map(|row| -> &Turn { &turns[row * turns.len() / rows] });
    let subject = Subject::of(world.metric())?;
    let table = Trial::table(repeated, &subject);
    let started = Instant::now();
    let findings = diagnose(&table, &subject).findings.len();
    println!("{rows} turns, {findings} findings: {:.2?}", started.elapsed());
    Ok(())
}
