//! Answers in words. They are for people: the wording may change.

use crate::base::error::Result;
use crate::base::id::ColliderId;
use crate::base::math::Transform;
use crate::base::simd::StandardFloats;
use crate::collision::narrow;
use crate::state::body::{BodyType, CcdMode};
use crate::state::collider::{Collider, FilterReason, LAYERS};
use crate::state::contact::{PairFlags, PairInterest};
use crate::world::World;

impl World {
    /// Lists a collider's filter, trigger and sweep settings, one to a line.
    pub fn describe_collider(&self, collider: ColliderId) -> Result<String> {
        let index = self.colliders.items.resolve(collider)?;
        let Collider { def, body, body_type, .. } = &self.colliders[index];
        let (filter, row) = (&def.filter, self.rules.matrix.row(def.filter.layer));
        let activity = match self.bodies[*body].def.enabled {
            false => ", disabled",
            true if *body_type == BodyType::Static => "",
            true if self.bodies.awake.contains(*body) => ", awake",
            true => ", asleep",
        };
        let events = [
            (def.contact_events, "begin and end"),
            (def.stay_events, "stay"),
            (def.force_threshold.is_finite(), "force"),
        ];
        let lines = [
            ("collider", format!("{:#x}, a {:?}", collider.to_bits(), self.colliders[index].shape().kind())),
            ("body", format!("{:#x}, {body_type:?}{activity}", self.bodies.items.handle(*body).to_bits())),
            ("layer", format!("{}, which the matrix lets meet {}", filter.layer, layers(row))),
            ("includes", layers(filter.include_layers)),
            ("excludes", layers(filter.exclude_layers)),
            ("group", group(filter.group)),
            ("filter data", format!("{:?}", filter.data)),
            ("filter shader", yes_or_no(self.rules.shader.is_some())),
            ("trigger", yes_or_no(def.is_trigger)),
            ("contact events", list(events.iter().filter(|event| event.0).map(|event| event.1.into()))),
            ("modifies contacts", yes_or_no(def.modify_contacts)),
            ("offsets", format!("contact {} m, rest {} m", def.contact_offset, def.rest_offset)),
            ("sweep", sweep(*body_type, self.bodies[*body].def.ccd).into()),
            ("pairs", self.contacts.of(&self.colliders, index).count().to_string()),
        ];
        Ok(lines.iter().map(|(name, value)| format!("{name}: {value}\n")).collect())
    }

    /// Says why two colliders do not collide, or that they do.
    pub fn explain_pair(&self, a: ColliderId, b: ColliderId) -> Result<String> {
        let _floats = StandardFloats::enter();
        let pair = [self.colliders.items.resolve(a)?, self.colliders.items.resolve(b)?];
        let reason = self.reason_in_settings(pair).or_else(|| self.reason_in_pair(pair));
        Ok(reason.map_or_else(|| self.describe_contact(pair), |reason| format!("They do not collide: {reason}.")))
    }

    fn reason_in_settings(&self, pair: [u32; 2]) -> Option<String> {
        let sides = pair.map(|index| &self.colliders[index]);
        let which = |test: &dyn Fn(&Collider) -> bool| {
            sides.iter().position(|side| test(side)).map(|side| ["first", "second"][side])
        };
        let [a, b] = sides.map(|side| &side.def.filter);
        if let Some(side) = which(&|side| !self.bodies[side.body].def.enabled) {
            return Some(format!("the {side} one's body is disabled"));
        }
        let trigger = which(&|side| side.def.is_trigger);
        Some(match self.rules.objection(&self.colliders, pair) {
            Some(FilterReason::SameBody) => "they are on the same body".into(),
            Some(FilterReason::NeitherMoves) if trigger.is_some() => {
                "both bodies are static, and a trigger sees no such pair".into()
            }
            Some(FilterReason::NeitherMoves) => "neither body is dynamic".into(),
            Some(FilterReason::Group) => format!("they share the negative group {}", a.group),
            Some(FilterReason::Excluded) if a.exclude_layers & b.layer_bit() != 0 => {
                format!("the first one excludes layer {}, which the second is on", b.layer)
            }
            Some(FilterReason::Excluded) => format!("the second one excludes layer {}, which the first is on", a.layer),
            Some(FilterReason::Matrix) => format!("the layer matrix keeps layers {} and {} apart", a.layer, b.layer),
            Some(FilterReason::Ignored) => "they have been told to ignore each other".into(),
            Some(FilterReason::Jointed) => "a joint between their bodies switches their collisions off".into(),
            None => format!("the {} one is a trigger, which reports overlaps and never pushes", trigger?),
        })
    }

    fn reason_in_pair(&self, pair: [u32; 2]) -> Option<String> {
        let index = self.contacts.find(pair)? as usize;
        let header = &self.contacts.headers[index];
        let reason = match header.flags {
            _ if header.interest == PairInterest::Killed => "the filter shader killed the pair",
            PairFlags::NONE => "the filter shader suppressed the pair",
            flags if !flags.contains(PairFlags::SOLVE) => "the filter shader cleared the pair's solve flag",
            _ => return None,
        };
        Some(reason.into())
    }

    /// For a pair that nothing forbids.
    fn describe_contact(&self, pair: [u32; 2]) -> String {
        let index = self.contacts.find(pair).map(|index| index as usize);
        let manifolds = index.map_or(&[][..], |index| &self.contacts.items[index].manifolds);
        let [a, b] = pair.map(|index| &self.colliders[index]);
        let points: usize = manifolds.iter().map(|manifold| manifold.points().len()).sum();
        if points > 0 {
            let force: f32 = manifolds.iter().map(|manifold| manifold.force()).sum();
            return format!("They collide: {points} contact points push with {force:.3} N.");
        }
        let (here, there) = (Transform::IDENTITY, b.pose.relative_to(&a.pose));
        let gap =
            narrow::separation(self.backend, a.shape(), &here, b.shape(), &there, f32::MAX).map(|gap| gap.distance);
        let is_modified = self.modifier.is_some() && (a.def.modify_contacts || b.def.modify_contacts);
        let is_surface = a.shape().is_surface() || b.shape().is_surface();
        let is_judged = index.is_some_and(|index| self.contacts.headers[index].expiry.is_finite());
        let reason = match gap {
            Some(gap) if gap > 0.0 => return format!("They can collide, but are {gap:.4} m apart."),
            None => return "They can collide, but are apart.".into(),
            _ if !is_judged => "no step has run since they met",
            _ if is_modified => "the contact modifier may have removed them",
            _ if is_surface => {
                "a one-sided surface does not push what is behind it, nor does an edge between flush surfaces"
            }
            _ => "they met in the last step, or only at an edge that a neighbouring collider covers",
        };
        format!("They overlap, but have no contact points: {reason}.")
    }
}

fn yes_or_no(is_so: bool) -> String {
    if is_so { "yes" } else { "no" }.into()
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.reduce(|list, item| format!("{list}, {item}")).unwrap_or("none".into())
}

fn layers(mask: u64) -> String {
    let numbers = |mask: u64| list((0..LAYERS).filter(|layer| mask >> layer & 1 != 0).map(|layer| layer.to_string()));
    match mask.count_ones() {
        LAYERS => "all".into(),
        count if count > LAYERS / 2 => format!("all but {}", numbers(!mask)),
        _ => numbers(mask),
    }
}

fn group(group: i32) -> String {
    match group {
        0 => "none".into(),
        1.. => format!("{group}, whose members always meet"),
        _ => format!("{group}, whose members never meet"),
    }
}

fn sweep(body_type: BodyType, mode: CcdMode) -> &'static str {
    match (body_type, mode) {
        (BodyType::Static, _) => "none, as it is static",
        (_, CcdMode::Speculative) => "none; its contacts are made a step ahead",
        (BodyType::Kinematic, _) => "none, as it is kinematic",
        (_, CcdMode::Discrete) => "none",
        (_, CcdMode::SweptStatic) => "against static and kinematic bodies, when fast",
        (_, CcdMode::SweptAll) => "against every body, when fast",
    }
}
