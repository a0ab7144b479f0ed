//! Draws the time for each body against the size of the crowd.

use plotters::prelude::*;

use crate::race::Times;

pub const FILE: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/speed.svg");

/// Each size comes with the names of its benchmarks on one thread and on two.
pub fn draw(times: &Times, sizes: &[(usize, &str, Option<&str>)]) -> Result<(), Box<dyn std::error::Error>> {
    let page = SVGBackend::new(FILE, (720, 400)).into_drawing_area();
    page.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&page)
        .margin(20)
        .x_label_area_size(45)
        .y_label_area_size(60)
        .build_cartesian_2d((1.0..100_000.0).log_scale(), (0.1..200.0).log_scale())?;
    let plain = |number: &f64| format!("{}", (number * 10.0).round() / 10.0);
    let mut mesh = chart.configure_mesh();
    mesh.x_desc("Bodies").y_desc("µs for each body and frame").label_style(("sans-serif", 16));
    mesh.x_label_formatter(&plain).y_label_formatter(&plain).max_light_lines(0).draw()?;
    let lines = [
        ("rapier ragdoll", RGBColor(110, 110, 110)),
        ("one thread", RGBColor(0, 100, 200)),
        ("two threads", RGBColor(220, 110, 0)),
    ];
    for (line, (name, colour)) in lines.into_iter().enumerate() {
        let points = sizes.iter().filter_map(|&(size, one, two)| {
            Some((size as f64, times.get([Some("drag/rapier"), Some(one), two][line]?)? * 1e6))
        });
        let style = colour.filled().stroke_width(2);
        let drawn = chart.draw_series(LineSeries::new(points, style).point_size(3))?;
        drawn.label(name).legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
    }
    let mut legend = chart.configure_series_labels();
    legend.position(SeriesLabelPosition::MiddleRight).label_font(("sans-serif", 16)).background_style(WHITE).draw()?;
    Ok(page.present()?)
}
