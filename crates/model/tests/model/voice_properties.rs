//! What holds for any conversation.

use proptest::prelude::*;
use tokenglass_model::{Evidence, Metric, assemble};

use crate::any_conversation::conversation_and_replay;
use crate::properties::seeded;

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn voice_phases_add_up_and_none_is_negative((evidence, _) in conversation_and_replay()) {
        use Metric::{E2eFirstAudio, E2eFirstAudioSent, E2eFirstText, E2eFromRelease};
        for detail in assemble(&evidence) {
            let metrics = &detail.turn.metrics;
            prop_assert!(metrics.values().all(|value| *value >= 0.0), "{detail:?}");
            let totals = [E2eFirstAudio, E2eFirstText, E2eFirstAudioSent, E2eFromRelease];
            let total = totals.iter().find_map(|total| metrics.get(total)).unwrap_or(&0.0);
            let sum: f64 = E2eFirstAudio.phases().iter().filter_map(|it| metrics.get(it)).sum();
            prop_assert!((sum - total).abs() < 1e-6, "{detail:?}");
        }
    }

    #[test]
    fn order_and_repeats_never_matter((evidence, replay) in conversation_and_replay()) {
        prop_assert_eq!(assemble(&replay), assemble(&evidence));
    }

    #[test]
    fn no_beacon_alters_the_turn_of_another((evidence, _) in conversation_and_replay()) {
        for detail in assemble(&evidence).iter().filter(|it| !it.turn.id.is_of_request()) {
            let own = evidence.iter().filter(|piece| match piece {
                Evidence::Client(report) => report.id == detail.turn.id,
                Evidence::Span(_) => true,
            });
            prop_assert!(assemble(own).contains(detail));
        }
    }
}
