//! The cold builds of k8sgen and of crd2pulumi, as pairs of bars.

use crate::report::Report;

const LEFT: f64 = 250.0;
const LONGEST: f64 = 420.0;

/// Each pair has its own scale, on which the peer's bar is the longest.
pub fn draw(report: &Report) -> String {
    let of_peer = report.rows.iter().filter(|row| row.against == "crd2pulumi");
    let rows: Vec<_> = of_peer.filter(|row| row.measure.starts_with("cold: ")).collect();
    let height = 50 + rows.len() * 38;
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"800\" height=\"{height}\" font-family=\"sans-serif\" font-size=\"12\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n\
         <text x=\"{LEFT}\" y=\"22\" font-size=\"14\">Cold build: <tspan fill=\"#1a7f37\">k8sgen</tspan> and \
         <tspan fill=\"#6e7781\">crd2pulumi</tspan></text>\n"
    );
    for (index, row) in rows.iter().enumerate() {
        let top = 40 + index * 38;
        let label = row.measure.trim_start_matches("cold: ");
        svg += &format!("<text x=\"{}\" y=\"{}\" text-anchor=\"end\">{label}</text>\n", LEFT - 10.0, top + 18);
        let bound = if row.was_stopped { "over " } else { "" };
        let ours = format!("{:.0} ms, {bound}{:.0} times faster", row.ours.median, row.ratio);
        let theirs = format!("{bound}{:.1} s", row.theirs.median / 1000.0);
        for (y, width, colour, text) in
            [(top, LONGEST / row.ratio, "#1a7f37", ours), (top + 15, LONGEST, "#6e7781", theirs)]
        {
            svg += &format!(
                "<rect x=\"{LEFT}\" y=\"{y}\" width=\"{width:.1}\" height=\"13\" fill=\"{colour}\"/>\
                 <text x=\"{:.1}\" y=\"{}\" fill=\"{colour}\">{text}</text>\n",
                LEFT + width + 6.0,
                y + 11
            );
        }
    }
    svg + "</svg>\n"
}
