//! Every color of debug drawing. Each channel is a doubled hex digit, which a replay stores exactly.

use super::drawing::Color;

const fn rgba(digits: u16) -> Color {
    let [high, low] = digits.to_be_bytes();
    [(high >> 4) * 0x11, (high & 15) * 0x11, (low >> 4) * 0x11, (low & 15) * 0x11]
}

/// In the order of `Activity`: gray, teal, orange, blue, magenta, and clear green.
pub const ACTIVITIES: [Color; 6] = [rgba(0xBBBF), rgba(0x5BAF), rgba(0xE84F), rgba(0x68BF), rgba(0xE39F), rgba(0x5D64)];
pub const AXES: [Color; 3] = [rgba(0xE22F), rgba(0x2A2F), rgba(0x24EF)];
/// For a tree's levels and a search's rounds.
pub const SEQUENCE: [Color; 6] = [rgba(0xD22F), rgba(0xD80F), rgba(0x2A2F), rgba(0x0AAF), rgba(0x24EF), rgba(0xA2DF)];

pub const BOUNDS: Color = rgba(0x558F);
pub const PAIR_APART: Color = rgba(0x667F);
pub const PAIR_TOUCHING: Color = rgba(0x0A4F);
pub const CONTACT_TOUCHING: Color = rgba(0xE11F);
pub const CONTACT_AHEAD: Color = rgba(0x888F);
pub const NORMAL: Color = rgba(0x112F);
pub const IMPULSE: Color = rgba(0xFD0F);
pub const JOINT_ARM: Color = rgba(0x445F);
pub const JOINT_GAP: Color = rgba(0xE11F);
pub const JOINT_LIMIT: Color = rgba(0xA2DF);
pub const WATER: Color = rgba(0x168D);
pub const HULL: Color = rgba(0xEEDF);
pub const WATERLINE: Color = rgba(0xFFFF);
pub const BUOYANCY: Color = rgba(0x0FFF);
pub const CHARACTER: Color = rgba(0x86DF);
pub const CAST_MISS: Color = rgba(0x667F);
pub const CAST_HIT: Color = rgba(0x0A4F);
