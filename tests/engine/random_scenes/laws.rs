//! The laws, and the sums that they are about.

use super::stage::Piece;
use super::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Law {
    Finite,
    Energy,
    Momentum,
    Spin,
    Escape,
    Overlap,
    Joint,
    Rest,
    Calm,
    Replay,
}

impl Law {
    pub fn text(self) -> &'static str {
        match self {
            Self::Finite => "no body's state overflows",
            Self::Energy => {
                "energy, less what is supplied, never rises by 5% of the kinetic plus a 5 cm lift of everything"
            }
            Self::Momentum => "free space keeps momentum, to 1% of the sum of m |v|",
            Self::Spin => "free space keeps angular momentum, to 2% of the sum of m |r| |v| + |I ω|",
            Self::Escape => "nothing leaves the room",
            Self::Overlap => "nothing ends more than 3 cm inside anything else",
            Self::Joint => "no joint is open by more than 5 cm for over 0.1 s",
            Self::Rest => "all sleep after 25 s of damping at 1/s, unless something is still going downhill",
            Self::Calm => "after 10 s of damping, nothing passes 1 m/s in still water or 5 m/s on waves",
            Self::Replay => "a restored snapshot replays to the same hash",
        }
    }
}

/// Sums over a scene, as seen from the carrier's origin and moving with it.
#[derive(Clone, Copy, Default)]
pub struct Totals {
    pub mass: f64,
    /// Kinetic, and stored in springs.
    pub lively: f64,
    /// Of height.
    pub potential: f64,
    /// Ω·L, for a carrier that spins at Ω. Its change is the work that the carrier has done (Jacobi's integral).
    pub stirred: f64,
    pub momentum: Vec3<f64>,
    pub momentum_scale: f64,
    pub spin: Vec3<f64>,
    pub spin_scale: f64,
    pub is_awake: bool,
}

impl Totals {
    /// What nothing but motors and water can raise.
    pub fn energy(&self) -> f64 {
        self.lively + self.potential - self.stirred
    }
}

impl Stage {
    pub fn center_of(&self, piece: &Piece) -> Position {
        self.scene.state(piece.body).pose.apply(piece.mass.center)
    }

    /// The carrier's state, with the velocity of its origin; or the middle of free space.
    pub fn frame(&self) -> BodyState {
        if self.carrier == WORLD {
            return BodyState { pose: Pose::at(self.middle().to_f64()), ..BodyState::default() };
        }
        let mut state = self.scene.state(self.carrier);
        let center = state.pose.rotation.rotate(self.scene.body_mass(self.carrier).unwrap().center);
        state.linear_velocity -= state.angular_velocity.cross(center);
        state
    }

    pub fn totals(&self) -> Totals {
        let (frame, mut sum) = (self.frame(), Totals::default());
        let gravity = self.scene.settings().gravity.to_f64();
        for piece in &self.pieces {
            let (state, mass) = (self.scene.state(piece.body), f64::from(piece.mass.mass));
            let arm = self.center_of(piece) - frame.pose.position;
            let velocity = (state.linear_velocity - frame.linear_velocity).to_f64();
            let (momentum, own) = (velocity * mass, self.scene.angular_momentum(piece.body).to_f64());
            sum.mass += mass;
            sum.lively += 0.5 * (momentum.dot(velocity) + own.dot(state.angular_velocity.to_f64()));
            sum.lively += piece.joint.map_or(0.0, |(joint, _)| self.spring_energy(joint));
            sum.potential -= mass * gravity.dot(arm);
            sum.momentum += momentum;
            sum.momentum_scale += momentum.length();
            sum.spin += own + arm.cross(momentum);
            sum.spin_scale += own.length() + arm.length() * momentum.length();
            sum.is_awake |= self.scene.awake(piece.body);
        }
        Totals { stirred: frame.angular_velocity.to_f64().dot(sum.spin), ..sum }
    }

    fn spring_energy(&self, joint: JointId) -> f64 {
        let drive = self.scene.joint(joint).unwrap().angular[0].drive;
        if drive.spring.stiffness == 0.0 {
            return 0.0;
        }
        f64::from(0.5 * drive.spring.stiffness * (self.scene.reading(joint).angular.x - drive.target).powi(2))
    }

    /// How far a piece's centre is outside the room.
    pub fn outside(&self, piece: &Piece) -> f32 {
        let place = self.scene.state(self.carrier).pose.unapply(self.center_of(piece));
        (place.x.abs().max(place.y).max(place.z.abs()) - self.half).max(-place.y)
    }

    /// The greatest depth of a piece in anything that it is not jointed to, with its index and the other body.
    pub fn deepest_overlap(&self) -> (f32, usize, BodyId) {
        let is_child = |child: BodyId, parent: BodyId| {
            self.pieces.iter().any(|piece| piece.body == child && piece.joint.is_some_and(|(_, to)| to == parent))
        };
        let (mut deepest, mut hits) = ((0.0, 0, WORLD), [Hit::default(); 32]);
        for (index, piece) in self.pieces.iter().enumerate() {
            let (own, pose) = ([piece.body], self.scene.state(piece.body).pose);
            for (shape, place) in &piece.parts {
                let mut query = Query::distance(QueryShape::Convex(shape), pose * *place).within(0.001);
                query.filter.ignored = &own;
                let count = self.scene.query_all(&query, &mut hits).unwrap();
                for hit in hits.iter().take(count) {
                    let is_jointed = is_child(piece.body, hit.body) || is_child(hit.body, piece.body);
                    if hit.depth > deepest.0 && (hit.body == self.carrier || !is_jointed) {
                        deepest = (hit.depth, index, hit.body);
                    }
                }
            }
        }
        deepest
    }
}
