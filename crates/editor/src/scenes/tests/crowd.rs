//! The crowd, with no window.

use glam::{Vec2, Vec3, vec2};
use spring_rig::{Ball, Quality};

use crate::scenes::{Crowd, Member, SIZES, Show, Visit};
use crate::state::tests::FRAME;
use crate::state::{Button, Input, Modifiers};

fn visit(size: usize, is_windy: bool) -> Visit {
    let mut crowd = Crowd::new(size);
    crowd.is_windy = is_windy;
    let mut visit = Visit::new(Show::Crowd(crowd.into()));
    visit.size = vec2(1100.0, 700.0);
    visit
}

fn crowd(visit: &Visit) -> &Crowd {
    let Show::Crowd(crowd) = &visit.show else { panic!("it is no crowd") };
    crowd
}

fn wait(visit: &mut Visit, seconds: f32) {
    (0..(seconds / FRAME) as usize).for_each(|_| visit.advance(FRAME, &*crate::host::tests::host()));
}

fn all_balls(visit: &Visit) -> Vec<[Vec3; 24]> {
    crowd(visit).members.iter().map(|member| member.balls).collect()
}

/// Points at the left wrist of whoever stands nearest the eye, with Ctrl held.
fn point_at_a_wrist(visit: &mut Visit) -> (usize, Vec2) {
    let (view, members) = (visit.view(), &crowd(visit).members);
    let depth = |member: usize| view.depth(members[member].place);
    let member = (0..members.len()).min_by(|&a, &b| depth(a).total_cmp(&depth(b))).unwrap();
    let at = view.project(members[member].balls[Ball::LeftWrist as usize]).unwrap();
    visit.input(Input::Modifiers(Modifiers { grab: true, shift: false }));
    visit.input(Input::Moved(at));
    (member, at)
}

#[test]
fn people_of_many_shapes_stand_apart_on_the_floor_with_their_arms_down() {
    let crowd = Crowd::new(SIZES[1]);
    let members = &crowd.members;
    assert_eq!((members.len(), crowd.awake()), (SIZES[1], 0));
    for (index, member) in members.iter().enumerate() {
        for toe in [Ball::LeftToe, Ball::RightToe] {
            assert!((-1e-4..0.03).contains(&member.balls[toe as usize].y), "{toe} at {}", member.balls[toe as usize]);
        }
        assert!(
            member.balls[Ball::LeftWrist as usize].y.max(member.balls[Ball::RightWrist as usize].y)
                < member.balls[Ball::Torso as usize].y
        );
        assert!(members[..index].iter().all(|other| other.place.distance(member.place) > 0.6));
    }
    let ratio = |measure: fn(&Member) -> f32| {
        members.iter().map(measure).fold(0.0, f32::max) / members.iter().map(measure).fold(f32::MAX, f32::min)
    };
    assert!(ratio(|member| member.balls[Ball::HeadTop as usize].y) > 1.4);
    assert!(ratio(|member| member.balls[Ball::Pelvis as usize].y / member.balls[Ball::HeadTop as usize].y) > 1.08);
}

#[test]
fn a_gust_bends_each_in_turn_over_planted_feet_and_each_goes_back_to_sleep() {
    let mut visit = visit(SIZES[0], true);
    let home = all_balls(&visit);
    // For each: its furthest lean, the frame of that, and whether it has slept since.
    let mut leans = vec![(0.0, 0, false); home.len()];
    for frame in 0..(9.0 / FRAME) as usize {
        visit.advance(FRAME, &*crate::host::tests::host());
        for ((member, home), lean) in crowd(&visit).members.iter().zip(&home).zip(&mut leans) {
            let moved = |ball: Ball| member.balls[ball as usize] - home[ball as usize];
            assert!(moved(Ball::LeftAnkle).length().max(moved(Ball::RightAnkle).length()) < 0.01);
            if moved(Ball::Head).x > lean.0 && !lean.2 {
                (lean.0, lean.1) = (moved(Ball::Head).x, frame);
            }
            lean.2 |= lean.0 > 0.0 && member.is_asleep && member.balls == *home;
        }
    }
    let when = |side: f32| {
        let on_side = crowd(&visit).members.iter().zip(&leans).filter(move |(member, _)| member.place.x * side > 3.0);
        on_side.map(|(_, lean)| lean.1)
    };
    assert!(leans.iter().all(|&(lean, _, has_slept)| lean > 0.1 && has_slept), "{leans:?}");
    assert!(when(-1.0).max() < when(1.0).min());

    let Show::Crowd(field) = &mut visit.show else { unreachable!() };
    field.is_windy = false;
    wait(&mut visit, 5.0);
    assert!(!visit.is_moving() && all_balls(&visit) == home);
}

#[test]
fn quality_falls_with_distance_but_not_for_the_one_that_is_held() {
    let mut crowd = Crowd::new(SIZES[2]);
    let eye = Vec3::new(0.0, 5.0, 10.0);
    let mut order: Vec<usize> = (0..SIZES[2]).collect();
    order.sort_by_key(|&member| crowd.members[member].place.distance(eye).to_bits());
    crowd.grade(eye, order.last().copied());
    let mut qualities: Vec<Quality> = order.iter().map(|&member| crowd.members[member].quality).collect();
    qualities.dedup();
    assert_eq!(qualities, [Quality::Full, Quality::Reduced, Quality::Draft, Quality::Full]);
}

#[test]
fn a_dragged_wrist_follows_the_pointer_and_wakes_nobody_else() {
    let mut visit = visit(SIZES[1], false);
    let (member, from) = point_at_a_wrist(&mut visit);
    visit.input(Input::Pressed(Button::Primary, 0.0));
    let to = from + vec2(10.0, -50.0);
    visit.input(Input::Moved(to));
    wait(&mut visit, 1.0);
    let wrist = visit.view().project(crowd(&visit).members[member].balls[Ball::LeftWrist as usize]).unwrap();
    assert!(wrist.distance(to) < 1.0, "{wrist} is not at {to}");
    assert_eq!(crowd(&visit).awake(), 1);

    visit.input(Input::Released(Button::Primary));
    wait(&mut visit, 5.0);
    assert!(!visit.is_moving());
    point_at_a_wrist(&mut visit);
    visit.input(Input::Pressed(Button::Secondary, 0.0));
    assert!(!visit.show.actor(member).puppet().is_asleep() && visit.is_moving());
}

#[test]
fn a_smaller_crowd_ends_the_drag() {
    let mut visit = visit(SIZES[1], false);
    point_at_a_wrist(&mut visit);
    visit.input(Input::Pressed(Button::Primary, 0.0));
    assert!(visit.held().is_some());
    visit.repopulate(SIZES[0]);
    visit.advance(FRAME, &*crate::host::tests::host());
    assert!(!visit.is_moving());
}

#[test]
fn the_cost_is_summed_over_half_a_second() {
    let mut visit = visit(SIZES[0], true);
    let advance = |visit: &mut Visit| visit.advance(0.25, &*crate::host::tests::host());
    advance(&mut visit);
    assert_eq!(crowd(&visit).cost[0].frames, 0);
    (0..40).for_each(|_| advance(&mut visit));
    let cost = crowd(&visit).cost[0];
    assert!((cost.frames, cost.seconds) == (2, 0.5) && (1..=2 * SIZES[0]).contains(&(cost.awake as usize)));
}
