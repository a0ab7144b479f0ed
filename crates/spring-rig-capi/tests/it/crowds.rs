use std::ptr::{null, null_mut};

use spring_rig_capi::SrStatus::*;
use spring_rig_capi::*;

use crate::host::*;

type Step = unsafe extern "C" fn(f32, *const SrMember, usize, *mut usize) -> SrStatus;

const STEPS: [Step; 2] = [sr_step_crowd, sr_step_crowd_parallel];
/// Enough to be shared among threads.
const COUNT: usize = 200;

/// Each puppet is pulled to a point of its own.
struct Crowd {
    puppets: Vec<Puppet>,
    /// A base, its pose, the next base and so on, so that each array touches its neighbours.
    arrays: Vec<[Pose; 2]>,
    members: Vec<SrMember>,
}

impl Crowd {
    fn new() -> Crowd {
        let (rig, base) = standard();
        let puppets: Vec<Puppet> = (0..COUNT).map(|_| Puppet::new(&rig)).collect();
        let mut arrays = vec![[base; 2]; COUNT];
        let start: *mut SrTransform = arrays.as_mut_ptr().cast();
        let members = puppets.iter().enumerate().map(|(index, puppet)| unsafe {
            ok(sr_puppet_pull(puppet.0, WRIST, [0.003 * index as f32, 1.5, 0.4].as_ptr()));
            let base = start.add(2 * BONES * index);
            SrMember { puppet: puppet.0, base, pose: base.add(BONES), bone_count: BONES }
        });
        Crowd { members: members.collect(), puppets, arrays }
    }

    fn step(&self, step: Step) -> (SrStatus, usize) {
        let mut index = usize::MAX;
        (unsafe { step(FRAME, self.members.as_ptr(), COUNT, &mut index) }, index)
    }

    fn stepped(&self) -> usize {
        self.arrays.iter().filter(|[base, pose]| base[3].rotation != pose[3].rotation).count()
    }
}

#[test]
fn a_crowd_in_any_order_steps_as_its_puppets_do_alone() {
    for step in STEPS {
        let (mut crowd, alone) = (Crowd::new(), Crowd::new());
        for _ in 0..3 {
            assert_eq!(crowd.step(step), (SrOk, usize::MAX));
            assert!(crowd.arrays.iter().zip(&alone.puppets).all(|([base, pose], puppet)| *pose == puppet.step(base)));
            crowd.members.reverse();
            crowd.members.rotate_left(7);
        }
        assert_eq!(crowd.stepped(), COUNT);
        ok(unsafe { step(FRAME, null(), 0, null_mut()) });
    }
}

#[test]
fn a_crowd_allocates_only_in_its_first_step() {
    let crowd = Crowd::new();
    ok(crowd.step(sr_step_crowd).0);
    assert_eq!(allocation_counter::measure(|| ok(crowd.step(sr_step_crowd).0)).count_total, 0);
}

#[test]
fn a_member_that_cannot_be_stepped_safely_stops_them_all() {
    type Spoil = fn(&mut [SrMember]);
    let cases: [(Spoil, SrStatus, &str); 8] = [
        (|all| all[150].puppet = null_mut(), SrBadPointer, "member 150: puppet is null"),
        (|all| all[150].bone_count = 16, SrBadCount, "member 150: bone_count is 16"),
        (|all| all[150].base = all[150].pose, SrOverlap, "member 150: base and pose overlap"),
        (|all| all[150].puppet = all[3].puppet, SrOverlap, "its puppet is also that of member 3"),
        (|all| all[150].pose = all[3].pose, SrOverlap, "its pose overlaps that of member 3"),
        (|all| all[150].pose = all[3].pose.wrapping_add(BONES - 1), SrOverlap, "its pose overlaps that of member 3"),
        (|all| all[150].base = all[3].base.wrapping_add(1), SrOverlap, "its base overlaps the pose of member 3"),
        (|all| all[150].base = all[149].base.wrapping_sub(1), SrOverlap, "its base overlaps the pose of member 148"),
    ];
    for step in STEPS {
        for (spoil, expected, words) in cases {
            let mut crowd = Crowd::new();
            spoil(&mut crowd.members);
            let (status, index) = crowd.step(step);
            refused(status, expected, words);
            assert_eq!((index, crowd.stepped()), (150, 0));
        }
        let crowd = Crowd::new();
        refused(unsafe { step(FRAME, null(), 1, null_mut()) }, SrBadPointer, "members is null");
        refused(unsafe { step(FRAME, crowd.members.as_ptr(), usize::MAX, null_mut()) }, SrBadCount, "at most");
        refused(unsafe { step(-1.0, crowd.members.as_ptr(), COUNT, null_mut()) }, SrBadNumber, "seconds");
    }
}

#[test]
fn a_bad_base_pose_stops_only_its_own_member() {
    for step in STEPS {
        let crowd = Crowd::new();
        unsafe { (*crowd.members[150].base.cast_mut()).translation[0] = f32::NAN };
        let (status, index) = crowd.step(step);
        refused(status, SrBadNumber, "member 150: the base transform of bone 0");
        assert_eq!((index, crowd.stepped()), (150, COUNT - 1));
    }
}
