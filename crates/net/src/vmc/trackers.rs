//! A whole body from a head and two hands. They are pulls in a world of its own, whose pose prior fills in the rest and
//! whose legs walk after the head.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3};
use humanoid::{HumanBone, HumanPose, Humanoid};
use world::{Action, ActorId, Ball, Mark, Place, Settings, Spot, World};

use super::heard::{Device, Heard, Placing};

const BODY: ActorId = ActorId(0);
/// Of the body's height: from the head's joint to between the eyes, and from a wrist to the middle of what its hand holds.
const EYES: Vec3 = Vec3::new(0.0, 0.04, 0.05);
const GRIP: f32 = 0.045;
/// Of the body's height, and a cosine: how far the head strays and turns from the feet before they follow.
const STRAY: f32 = 0.15;
const TWIST: f32 = 0.6;
/// Of the body's height: how much further off the head may be before the whole body is carried after it.
const LEASH: f32 = 0.1;
/// m/s. One who began seated is soon taken at its full height, and a jump hardly counts.
const GROWTH: f32 = 0.1;
/// Per second: how fast the feet close that gap.
const HASTE: f32 = 3.0;

#[derive(Clone)]
pub(super) struct Trackers {
    world: World,
    /// Where its place was at first.
    home: Vec3,
    /// The height of the standing head, in the sender's metres.
    tallest: f32,
    /// The serials of the left hand's and the right's.
    hands: [Option<(Device, String)>; 2],
    is_following: bool,
}

impl Trackers {
    pub fn new(humanoid: &Humanoid) -> Trackers {
        let mut world = World::new();
        let set = Settings {
            natural: Some(1.0),
            balance: Some(false),
            secondary_motion: Some(false),
            at_ease: Some(true),
            ..Settings::default()
        };
        let added = world.add(humanoid, Mark::default().place(humanoid.rig()));
        let stood = added.and_then(|_| world.set_base(BODY, &humanoid.still_pose()));
        stood.and_then(|()| world.apply(BODY, Action::Set { set })).expect("it is given nothing to refuse");
        Trackers {
            home: world.stage()[BODY].place().translation.into(),
            world,
            tallest: 0.0,
            hands: [None, None],
            is_following: false,
        }
    }

    /// The fingers, the eyes and the jaw stay as in `under`.
    pub fn solve(&mut self, heard: &Heard, seconds: f32, under: &HumanPose) -> HumanPose {
        let is_head = |(device, serial): &(Device, String)| *device == Device::Headset || serial.contains("head");
        let Some((_, &head)) = heard.devices.iter().find(|it| is_head(it.0)) else { return under.clone() };
        self.tallest = if self.tallest == 0.0 {
            head.0.y.max(0.3)
        } else {
            head.0.y.clamp(self.tallest, self.tallest + GROWTH * seconds)
        };
        let (humanoid, size) = (self.world.humanoid(BODY).clone(), self.world.stage()[BODY].place().scale);
        let (t_pose, height) = (humanoid.t_pose(), humanoid.rig().height() * size);
        let own_eyes = (t_pose.positions[HumanBone::Head as usize].y - t_pose.floor) * size + EYES.y * height;
        let scale = own_eyes / self.tallest;
        let head = (head.0 * scale - head.1 * EYES * height, head.1);
        let hands = self.hands(heard, (head.0 / scale, head.1));

        let mut actions = vec![Action::drag(Ball::Head, head.0.into())];
        for (wrist, hand) in [Ball::LeftWrist, Ball::RightWrist].into_iter().zip(hands) {
            let Some(((at, turn), device)) = hand else { continue };
            let grip = if device == Device::Controller { turn * Vec3::Z * GRIP * height } else { Vec3::ZERO };
            actions.push(Action::drag(wrist, (at * scale - grip).into()));
        }
        actions.extend(self.follow(head, height));
        // A walk may be refused, and a step that is too long. The body then stays as it is.
        actions.into_iter().for_each(|action| _ = self.world.apply(BODY, action));
        _ = self.world.step(seconds.min(0.1));

        let mut human = humanoid.to_human(&self.world.pose(BODY).bones);
        human.hips = (Vec3::from(human.hips)
            + (Vec3::from(self.world.stage()[BODY].place().translation) - self.home) / (size * t_pose.leg))
            .into();
        let mut turn_to = |bone: HumanBone, wanted: Quat| {
            let above = human.turns()[bone.parent().unwrap_or(bone) as usize];
            human[bone] = (above.inverse() * wanted).into();
        };
        turn_to(HumanBone::Head, head.1);
        for (side, hand) in hands.into_iter().enumerate() {
            // A controller points along the fingers, with the thumb up.
            let outward = [1.0, -1.0][side];
            let held = Quat::from_rotation_z(-outward * FRAC_PI_2) * Quat::from_rotation_y(-outward * FRAC_PI_2);
            hand.filter(|it| it.1 == Device::Controller)
                .inspect(|((_, turn), _)| turn_to(HumanBone::LeftHand.on(side), *turn * held));
        }
        let is_free = |bone: &HumanBone| bone.is_finger() || bone.parent() == Some(HumanBone::Head);
        HumanBone::ALL.into_iter().filter(is_free).for_each(|bone| human[bone] = under[bone]);
        human
    }

    /// A serial may say which hand it is. If not, that is the side of the head on which it first is.
    fn hands(&mut self, heard: &Heard, head: Placing) -> [Option<(Placing, Device)>; 2] {
        let is_hand = |(device, serial): &(Device, String)| *device == Device::Controller || serial.contains("hand");
        let mut found = Vec::from_iter(heard.devices.iter().filter(|it| is_hand(it.0)).take(2));
        if found.iter().any(|it| !self.hands.contains(&Some(it.0.clone()))) {
            let leftness = |((_, serial), (at, _)): &(&(Device, String), &Placing)| {
                let told = f32::from(serial.contains("left")) - f32::from(serial.contains("right"));
                1000.0 * told + (head.1.inverse() * (*at - head.0)).x
            };
            found.sort_by(|a, b| leftness(b).total_cmp(&leftness(a)));
            let is_lone_right = matches!(&found[..], [only] if leftness(only) < 0.0);
            self.hands = [0, 1].map(|side| found.get(side ^ usize::from(is_lone_right)).map(|it| it.0.clone()));
        }
        self.hands.each_ref().map(|key| key.as_ref().and_then(|key| Some((*heard.devices.get(key)?, key.0))))
    }

    /// Steers the legs under the head, from when it has strayed until they are there.
    fn follow(&mut self, (head, turn): Placing, height: f32) -> Option<Action> {
        let status = self.world.status(BODY);
        let (gap, ahead) =
            ((head - Vec3::from(status.at)).with_y(0.0), (turn * Vec3::X).cross(Vec3::Y).normalize_or(Vec3::Z));
        // One who bends down has its head far from its feet, and takes no step.
        let slack = STRAY * height + (0.85 * height - head.y).max(0.0);
        let (place, carried) = (self.world.stage()[BODY].place(), gap - gap.clamp_length_max(slack + LEASH * height));
        if carried != Vec3::ZERO {
            _ = self
                .world
                .teleport(BODY, Place { translation: (Vec3::from(place.translation) + carried).into(), ..place });
        }
        let gap = gap - carried;
        let (slack, twist) = if self.is_following { (slack - 0.7 * STRAY * height, 0.95) } else { (slack, TWIST) };
        let was_following =
            std::mem::replace(&mut self.is_following, gap.length() > slack || ahead.dot(status.facing.into()) < twist);
        let velocity = if self.is_following && gap.length() > slack { gap * HASTE } else { Vec3::ZERO };
        let face = Some(Spot::To((head + 10.0 * height * ahead).into()));
        (self.is_following || was_following).then(|| Action::Steer { steer: Spot::To(velocity.into()), face })
    }
}
