//! Draws the time for each body against the size of the crowd.

use plotters::prelude::*;

use crate::race::Times;

const FILE: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/speed.svg");

/// Each size comes with the names of its benchmarks on one thread and on two.
pub fn draw(times: &Times, sizes: &[(usize, &str, Option<&str>)]) {
    let point = |size: usize, name: Option<&str>| Some((size as f64, times.get(name?)? * 1e6));
    let lines: [(&str, RGBColor, Vec<_>); 3] = [
        (
            "rapier ragdoll",
            RGBColor(110, 110, 110),
            sizes.iter().filter_map(|size| point(size.0, Some("drag/rapier"))).collect(),
        ),
        ("one thread", RGBColor(0, 100, 200), sizes.iter().filter_map(|size| point(size.0, Some(size.1))).collect()),
        ("two threads", RGBColor(220, 110, 0), sizes.iter().filter_map(|size| point(size.0, size.2)).collect()),
    ];
    match chart(lines) {
        Ok(()) => println!("\nThe plot is {FILE}"),
        Err(error) => eprintln!("\n{FILE}: {error}"),
    }
}

type Series<'a> = (&'a str, RGBColor, Vec<(f64, f64)>);

fn chart(lines: [Series; 3]) -> Result<(), Box<dyn std::error::Error>> {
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
    for (name, colour, points) in lines {
        let style = colour.filled().stroke_width(2);
        let drawn = chart.draw_series(LineSeries::new(points, style).point_size(3))?;
        drawn.label(name).legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
    }
    let mut legend = chart.configure_series_labels();
    legend.position(SeriesLabelPosition::MiddleRight).label_font(("sans-serif", 16)).background_style(WHITE).draw()?;
    Ok(page.present()?)
}
