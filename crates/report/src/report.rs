//! Runs with their figures, held to budgets.

use serde::Serialize;
use tokenglass_analysis::{Budget, Judgement, sorted_values};
use tokenglass_model::Metric;

use crate::render::amount;
use crate::summary::Summary;
use crate::{Kind, Objections, Run};

#[derive(Debug, Serialize)]
pub struct Report {
    version: u32,
    quantile_method: &'static str,
    pub(crate) runs: Vec<RunReport>,
}

#[derive(Debug, Serialize)]
pub struct RunReport {
    #[serde(flatten)]
    pub run: Run,
    pub cold: Summary,
    pub warm: Summary,
    pub budgets: Vec<Judged>,
}

#[derive(Debug, Serialize)]
pub struct Judged {
    budget: String,
    #[serde(skip)]
    metric: Metric,
    #[serde(flatten)]
    pub judgement: Judgement,
    n: usize,
    failures: usize,
}

impl Report {
    pub fn new(runs: Vec<Run>, budgets: &[Budget]) -> Self {
        let report = |run| RunReport {
            cold: Summary::new(&run, Kind::Cold),
            warm: Summary::new(&run, Kind::Warm),
            budgets: budgets.iter().map(|budget| Judged::new(budget, &run)).collect(),
            run,
        };
        Self {
            version: 1,
            quantile_method: "nearest-rank",
            runs: runs.into_iter().map(report).collect(),
        }
    }

    pub fn objections(&self) -> Objections {
        let mut objections = Objections::default();
        for RunReport { run, budgets, .. } in &self.runs {
            objections.failed.extend(run.problems_in_brief());
            for judged in budgets {
                let reason = format!("{}: {}", run.file, judged.sentence());
                match judged.judgement {
                    Judgement::Met { .. } => {}
                    Judgement::Missed { .. } => objections.failed.push(reason),
                    Judgement::Withheld { .. } | Judgement::NoData => {
                        objections.unjudged.push(reason)
                    }
                }
            }
        }
        objections
    }
}

impl Judged {
    fn new(budget: &Budget, run: &Run) -> Self {
        let measured = run.measured(Kind::Warm);
        let values = sorted_values(&measured, budget.metric);
        let failures = run.failures(Kind::Warm).failed;
        let is_lacking = values.is_empty() && !measured.is_empty();
        let judgement =
            if is_lacking { Judgement::NoData } else { budget.judge(&values, failures) };
        Self {
            budget: budget.to_string(),
            metric: budget.metric,
            judgement,
            n: values.len(),
            failures,
        }
    }

    pub fn sentence(&self) -> String {
        let Self { budget, metric, judgement, n, failures } = self;
        let rounds = n + failures;
        let sample = match failures {
            0 => format!("over {rounds} warm rounds"),
            _ => format!("over {rounds} warm rounds, with {failures} failed ranked worst"),
        };
        match *judgement {
            Judgement::Met { value } => {
                format!("{budget} is met: {} {sample}", amount(value, metric.unit()))
            }
            Judgement::Missed { value: Some(value) } => {
                format!("{budget} is missed: {} {sample}", amount(value, metric.unit()))
            }
            Judgement::Missed { value: None } => {
                format!("{budget} is missed: {failures} of {rounds} warm rounds failed")
            }
            Judgement::Withheld { has, needs } => format!(
                "{budget} cannot be judged: the quantile needs {needs} measured warm rounds and has {has}; raise --rounds"
            ),
            Judgement::NoData => format!("{budget} cannot be judged: no warm round has {metric}"),
        }
    }
}
