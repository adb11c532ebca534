//! A bar chart, as SVG, of how many times faster than naga Smalt is on each shader.

const LEFT: f64 = 290.0;
const PLOT_WIDTH: f64 = 420.0;
const TOP: f64 = 56.0;
const ROW: f64 = 30.0;
const SERIES: [(&str, &str); 2] = [("to SPIR-V", "#2457a6"), ("to HLSL", "#e08a1e")];

/// Each row is a shader's name, and a ratio for each of the two targets.
pub fn svg(rows: &[(String, [f64; 2])]) -> String {
    let largest = rows.iter().flat_map(|(_, ratios)| *ratios).fold(1.0, f64::max);
    let scale = PLOT_WIDTH / largest;
    let bottom = TOP + ROW * rows.len() as f64;
    let (width, height) = (LEFT + PLOT_WIDTH + 50.0, bottom + 24.0);
    let mut lines = vec![
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" font-family="sans-serif" font-size="12">"#),
        format!(r#"<rect width="{width}" height="{height}" fill="white"/>"#),
        r#"<text x="12" y="22" font-size="15" font-weight="bold">Speed from WGSL source, as a multiple of naga's</text>"#.to_owned(),
    ];
    for (index, (label, colour)) in SERIES.iter().enumerate() {
        let x = LEFT + 100.0 * index as f64;
        lines.push(format!(r#"<rect x="{x}" y="34" width="11" height="11" fill="{colour}"/>"#));
        lines.push(format!(r#"<text x="{}" y="44">{label}</text>"#, x + 16.0));
    }
    for (index, (name, ratios)) in rows.iter().enumerate() {
        let top = TOP + ROW * index as f64;
        let name = name.replace('&', "&amp;").replace('<', "&lt;");
        lines.push(format!(
            r#"<text x="{}" y="{}" text-anchor="end">{name}</text>"#,
            LEFT - 8.0,
            top + 16.0
        ));
        for (y, (ratio, (_, colour))) in
            [top, top + 12.0].into_iter().zip(ratios.iter().zip(SERIES))
        {
            let length = ratio * scale;
            lines.push(format!(
                r#"<rect x="{LEFT}" y="{y}" width="{length:.1}" height="11" fill="{colour}"/>"#
            ));
            lines.push(format!(
                r#"<text x="{:.1}" y="{}" font-size="11">{ratio:.1}</text>"#,
                LEFT + length + 4.0,
                y + 10.0
            ));
        }
    }
    let naga = LEFT + scale;
    lines.push(format!(
        r#"<path d="M{naga:.1} {}V{bottom}" stroke="black" stroke-dasharray="3 3"/>"#,
        TOP - 4.0
    ));
    lines.push(format!(
        r#"<text x="{naga:.1}" y="{}" text-anchor="middle">naga</text>"#,
        bottom + 14.0
    ));
    lines.join("\n") + "\n</svg>\n"
}
