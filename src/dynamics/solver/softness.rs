//! The damped spring that stands in for a rigid constraint (Catto, "Soft Constraints").
//!
//! A row of effective mass m, gap x and speed u gets the stiffness m ω² and the damping 2 m ζ ω. Backward Euler over a
//! substep h gives it the impulse λ = -h m (ω² (x + h u) + 2 ζ ω u), where u is the speed after it. With d = 2ζ + hω:
//!
//! ```text
//! u + (ω / d) x + λ / (m h ω d) = 0
//! ```
//!
//! That is a rigid row with a bias and a term on its diagonal. Under a steady load it rests at x = -λ / (m h ω²).

#[derive(Clone, Copy)]
pub(super) struct Softness {
    /// ω / d, in 1/s.
    pub rate: f32,
    /// 1 / (h ω d).
    pub diagonal: f32,
    /// The share of a rigid row's impulse that it gives: 1 / (1 + `diagonal`).
    pub share: f32,
    /// 1 / (h ω²): the gap at rest, for each unit of speed that its impulse gives.
    pub compliance: f32,
}

impl Softness {
    #[inline(always)]
    pub fn new(omega: f32, damping_ratio: f32, h: f32) -> Self {
        let damping = 2.0 * damping_ratio + h * omega;
        let firmness = h * omega * damping;
        Self {
            rate: omega / damping,
            diagonal: 1.0 / firmness,
            share: firmness / (1.0 + firmness),
            compliance: 1.0 / (h * omega * omega),
        }
    }
}
