//! Draws a righting curve.

use crate::geometry::range;
use crate::output::{printable, to_digits};

/// In pixels: the page, and the edges of the axes on it.
const PAGE: [f64; 2] = [720.0, 440.0];
const LEFT: f64 = 80.0;
const RIGHT: f64 = 690.0;
const TOP: f64 = 60.0;
const BOTTOM: f64 = 385.0;

/// `curve` has angles in degrees, from 0 up, and arms in metres.
pub fn righting_curve_svg(title: &str, caption: &str, curve: &[[f64; 2]]) -> String {
    let last = curve.last().map_or(0.0, |[heel, _]| *heel);
    let heels = ticks([0.0, last.max(5.0)], if last > 90.0 { 15.0 } else { 5.0 });
    let [low, high] = range(curve.iter().map(|[_, arm]| *arm).chain([0.0]));
    let high = if high > low { high } else { 1.0 };
    let arms = ticks([low, high], round_step((high - low) / 8.0));
    let along = |ticks: &[f64], value: f64| (value - ticks[0]) / (ticks[ticks.len() - 1] - ticks[0]);
    let x = |heel| LEFT + (RIGHT - LEFT) * along(&heels, heel);
    let y = |arm| BOTTOM + (TOP - BOTTOM) * along(&arms, arm);

    let ([width, height], title, caption) = (PAGE, escaped(title), escaped(caption));
    let mut lines = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12">"#
        ),
        format!(r#"<title>{title}</title><rect width="100%" height="100%" fill="white"/>"#),
        format!(r#"<text x="{LEFT}" y="26" font-size="16">{title}</text><text x="{LEFT}" y="46">{caption}</text>"#),
        format!(
            r#"<text x="{}" y="{}" text-anchor="middle">heel (degrees)</text>"#,
            (LEFT + RIGHT) / 2.0,
            BOTTOM + 40.0
        ),
        format!(
            r#"<text transform="translate(20 {}) rotate(-90)" text-anchor="middle">GZ (m)</text>"#,
            (TOP + BOTTOM) / 2.0
        ),
    ];
    for &heel in &heels {
        let (x, y) = (x(heel), BOTTOM + 18.0);
        lines.push(format!(r#"<path d="M{x:.1} {TOP}V{BOTTOM}" stroke="gainsboro"/>"#));
        lines.push(format!(r#"<text x="{x:.1}" y="{y}" text-anchor="middle">{heel}</text>"#));
    }
    for &arm in &arms {
        let (x, y, label) = (LEFT - 8.0, y(arm), to_digits(arm, arm, 3));
        let color = if arm == 0.0 { "black" } else { "gainsboro" };
        lines.push(format!(r#"<path d="M{LEFT} {y:.1}H{RIGHT}" stroke="{color}"/>"#));
        lines.push(format!(r#"<text x="{x}" y="{y:.1}" dy="4" text-anchor="end">{label}</text>"#));
    }
    let points: Vec<_> = curve.iter().map(|&[heel, arm]| format!("{:.1},{:.1}", x(heel), y(arm))).collect();
    lines.push(format!(
        r#"<polyline points="{}" fill="none" stroke="steelblue" stroke-width="2.5"/>"#,
        points.join(" ")
    ));
    lines.join("\n") + "\n</svg>\n"
}

/// The multiples of `step` that span a range.
fn ticks([low, high]: [f64; 2], step: f64) -> Vec<f64> {
    ((low / step).floor() as i64..=(high / step).ceil() as i64).map(|count| count as f64 * step).collect()
}

/// One, two or five times a power of ten, and no less than `least`.
fn round_step(least: f64) -> f64 {
    let power = 10f64.powf(least.log10().floor());
    power * [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power >= least).unwrap_or(10.0)
}

fn escaped(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
