//! A world. Only what is sent in every frame has a method of its own.

use spring_rig_wasm::*;
use wasm_bindgen::prelude::*;
use world::{Action, ActorId, Cue, Place, Pose, Script};

use crate::humanoid::Humanoid;
use crate::{json, parse};

typed! {
    GivenAction = "types.Action", GivenScript = "types.Script", Ids = "readonly number[]",
    Numbers = "ArrayLike<number>", Face = "Record<string, number>", Status = "types.Status",
    Events = "types.WorldEvent[]",
}

/// Characters, scenery and links, stepped together. It is in metres, with y up.
///
/// A character is named by the number that `add` returns. A call that throws changes nothing, but for `step`.
#[wasm_bindgen]
#[derive(Default)]
pub struct World(world::World);

impl World {
    fn id(&self, id: f64) -> Outcome<ActorId> {
        let found = index(id).map(ActorId).filter(|&id| self.0.characters().any(|known| known == id));
        found.map_or_else(|| refuse(format_args!("there is no character {id}")), Ok)
    }
}

#[wasm_bindgen]
impl World {
    #[wasm_bindgen(constructor)]
    pub fn new() -> World {
        World::default()
    }

    /// Brings a character on, in its rest pose, and returns its number.
    pub fn add(&mut self, humanoid: &Humanoid, place: Option<GivenPlace>) -> Outcome<u32> {
        let place = place.map_or(Ok(Place::IDENTITY), |place| place.as_place(Place::IDENTITY))?;
        Ok(self.0.add(&humanoid.humanoid, place)?.0)
    }

    /// Takes a character off, and ends its links. Returns whether it was there.
    pub fn remove(&mut self, id: f64) -> bool {
        index(id).is_some_and(|id| self.0.remove(ActorId(id)))
    }

    /// Sets what `who` calls a character. Until then it is its number, as text.
    pub fn setName(&mut self, id: f64, #[wasm_bindgen(unchecked_param_type = "string")] name: &Value) -> Outcome {
        Ok(self.0.set_name(self.id(id)?, &name.as_text())?)
    }

    /// Has a character do any action of a script. Its times count from now, and its points are in the world.
    pub fn apply(&mut self, id: f64, action: &GivenAction) -> Outcome {
        Ok(self.0.apply(self.id(id)?, Cue::from_json(&json("the action", action)?)?)?)
    }

    /// A quicker `{ drag: ball, to: point }`.
    pub fn drag(&mut self, id: f64, ball: &BallName, point: &Vec3) -> Outcome {
        Ok(self.0.apply(self.id(id)?, Action::drag(ball.as_ball()?, point.as_numbers("the point")?))?)
    }

    /// A quicker `{ look: point }`.
    pub fn look(&mut self, id: f64, point: &Vec3) -> Outcome {
        Ok(self.0.apply(self.id(id)?, Action::look(point.as_numbers("the point")?))?)
    }

    /// Has a character speak a stream of mono samples, `rate` to a second, in pieces of any size.
    pub fn hear(&mut self, id: f64, samples: &[f32], rate: u32) -> Outcome {
        Ok(self.0.hear(self.id(id)?, samples, rate)?)
    }

    /// Starts a script, with a character for each of its roles. Each is put on its mark, unless `inPlace`.
    pub fn play(&mut self, script: &GivenScript, cast: &Ids, inPlace: Option<bool>) -> Outcome {
        let script = Script::from_json(&json("the script", script)?)?;
        let ids = cast.as_list("characters", self.0.characters().len())?.map(|id| self.id(id.as_number()));
        let (cast, mut world) = (ids.collect::<Outcome<Vec<_>>>()?, self.0.clone());
        script.check()?;
        for (&id, (.., mark)) in cast.iter().zip(script.roles()).filter(|_| inPlace != Some(true)) {
            world.teleport(id, mark.place(world.humanoid(id).rig()))?;
        }
        world.play(&script, &cast)?;
        self.0 = world;
        Ok(())
    }

    /// Replaces your solid shapes; a script's stay. Give those that move again before each step.
    pub fn setShapes(&mut self, shapes: &Shapes) -> Outcome {
        Ok(self.0.set_scenery(&shapes.read()?)?)
    }

    /// Sets the pose that a character is to have underneath at the end of the next step.
    pub fn setBase(&mut self, id: f64, base: &Floats, weights: Option<Numbers>) -> Outcome {
        let id = self.id(id)?;
        let shown = self.0.pose(id);
        let mut pose = Pose { bones: base.as_pose("the base pose", shown.bones.len())?, weights: Vec::new() };
        if let Some(weights) = weights {
            let mut flat = shown.weights.concat();
            weights.read_numbers("the weights", &mut flat)?;
            pose.weights.clone_from(&shown.weights);
            pose.weights.iter_mut().flatten().zip(flat).for_each(|(weight, given)| *weight = given);
        }
        Ok(self.0.set_base(id, &pose)?)
    }

    /// Has a character travel to a place in the next step. It feels the change of speed.
    pub fn moveTo(&mut self, id: f64, place: &GivenPlace) -> Outcome {
        let id = self.id(id)?;
        Ok(self.0.move_to(id, place.as_place(self.0.stage()[id].place())?)?)
    }

    /// Puts a character in a place at once, with no jolt.
    pub fn teleport(&mut self, id: f64, place: &GivenPlace) -> Outcome {
        let id = self.id(id)?;
        Ok(self.0.teleport(id, place.as_place(self.0.stage()[id].place())?)?)
    }

    /// Moves a character's place under a body that has walked or fallen away from it, and returns that move in the world.
    pub fn takeTravel(&mut self, id: f64) -> Outcome<Triple> {
        Ok(array(self.0.take_travel(self.id(id)?)?))
    }

    /// Lets up to 100 seconds pass. An action that is refused when its time comes is passed over, and thrown afterwards.
    pub fn step(&mut self, seconds: f64) -> Outcome {
        Ok(self.0.step(seconds)?)
    }

    /// The bones as the last step left them, eyes and fingers included, in the character's scene space.
    pub fn pose(&self, id: f64, target: Option<Floats>) -> Outcome<Floats> {
        fill(target, floats(&self.0.pose(self.id(id)?).bones))
    }

    /// The face as the last step left it: a number for each of its humanoid's `weights`.
    pub fn weights(&self, id: f64, target: Option<Floats>) -> Outcome<Floats> {
        fill(target, &self.0.pose(self.id(id)?).weights.concat())
    }

    /// What body language asks of the face, eyes and fingers, by ARKit's names, for a host that shows those itself.
    pub fn face(&self, id: f64) -> Outcome<Face> {
        Ok(object(self.0.face(self.id(id)?).map(|(name, weight)| (name, weight.into()))))
    }

    /// Where the last step left a ball, in the world.
    pub fn ball(&self, id: f64, ball: &BallName) -> Outcome<Triple> {
        Ok(array(self.0.ball(self.id(id)?, ball.as_ball()?)))
    }

    /// What a character's body is doing, where, and which way round.
    pub fn status(&self, id: f64) -> Outcome<Status> {
        Ok(parse(&self.0.status(self.id(id)?).to_json()).unchecked_into())
    }

    /// What happened in the last step.
    pub fn events(&self) -> Events {
        parse(&self.0.events_json()).unchecked_into()
    }

    /// Where a character's scene is.
    pub fn place(&self, id: f64) -> Outcome<WholePlace> {
        Ok(place(self.0.stage()[self.id(id)?].place()))
    }

    /// A checkpoint, which plays on to the same bits.
    #[wasm_bindgen(js_name = "clone")]
    pub fn checkpoint(&self) -> World {
        World(self.0.clone())
    }
}
