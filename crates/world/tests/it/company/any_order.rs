//! Whatever is asked of whom, and whenever, the groups stay sound and every line gets its turn.

use serde_json::json;
use world::ActorId;

use super::{NAMES, cast, play};
use crate::cue;

#[test]
fn seeded_requests_leave_no_line_waiting_and_nobody_in_a_group_of_one() {
    for seed in 0..24 {
        let (mut rng, mut run) = (fastrand::Rng::with_seed(seed), play(cast(5, 0.0, json!([]))));
        for _ in 0..40 {
            let (who, other, spot) = (rng.u32(..5), NAMES[rng.usize(..5)], [rng.i8(-4..4), 0, rng.i8(-4..4)]);
            let action = match rng.u8(..20) {
                0..6 => json!({ "approach": other, "greet": rng.u8(..4) > 0 }),
                6..10 => json!({ "say": "So there we are.", "to": other, "interrupt": rng.u8(..5) == 0 }),
                10 | 11 => json!({ "say": "Well, yes." }),
                12 => json!({ "leave": true }),
                13 => json!({ "attitude": rng.i8(-1..=1), "toward": other }),
                14 => json!({ "attitude": 1 }),
                15 => json!({ "walk": [{ "to": spot }] }),
                16 => json!({ "stop": rng.choice(["acting", "walking", "speaking", "company", "handling"]) }),
                17 => json!({ "shove": "chest", "impulse": [0, 0, rng.u8(20..250)] }),
                18 => json!({ "activity": "reading" }),
                _ if rng.u8(..4) == 0 => {
                    run.world.remove(ActorId(who));
                    continue;
                }
                _ => json!({ "culture": "formal" }),
            };
            // It may name itself, or one who has gone.
            _ = run.world.apply(ActorId(who), cue(action));
            run.go_on(if rng.bool() { 2.0 * rng.f64() } else { 0.0 });
        }
        run.go_on(50.0);
        let (world, last) = (&run.world, &run.events[run.events.len().saturating_sub(8)..]);
        for id in world.characters() {
            let fellows = world.characters().filter(|&it| world.group(it) == world.group(id)).count();
            assert!(
                !world.has_to_say(id) && world.status(id).to.is_none(),
                "seed {seed}, {id:?}: {:?}",
                world.status(id)
            );
            assert!(world.group(id).is_none_or(|_| fellows > 1), "seed {seed}, {id:?}: {last:?}");
            assert_eq!(world.has_company(id), world.group(id).is_some(), "seed {seed}, {id:?}: {last:?}");
            let count = |event: &str| run.whose(event).iter().filter(|&&who| who == id.0 as usize).count();
            assert_eq!(count("joins") - count("leaves"), usize::from(world.group(id).is_some()), "seed {seed}");
            assert_eq!(count("takes_turn"), count("gives_turn"), "seed {seed}, {id:?}");
        }
    }
}
