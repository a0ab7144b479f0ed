//! A host whose maths is nalgebra's.

use nalgebra::{Isometry3, Matrix4, Point3, Similarity3, UnitQuaternion, Vector3};
use spring_rig::{Ball, Joint, Place, Stage, Transform};

use crate::solver::dummy::{Dummy, FRAME, MM};

#[test]
fn transforms_and_places_take_points_where_nalgebra_does_and_come_back() {
    let similarity = Similarity3::new(Vector3::new(1.0, -2.0, 3.0), Vector3::new(0.3, -1.1, 0.7), 2.5);
    let (point, stretch) = (Point3::new(0.4, 0.5, -0.6), Vector3::new(2.0, -3.0, 0.5));
    let is_near = |one: Point3<f32>, other: Point3<f32>| (one - other).norm() < 1e-5;
    assert!(is_near(Place::from(similarity).to_world(point.into()).into(), similarity * point));
    assert!(is_near(Similarity3::from(Place::from(similarity)) * point, similarity * point));

    let taken = |transform: Transform| Matrix4::from(transform).transform_point(&point);
    assert!(is_near(taken(similarity.into()), similarity * point));
    assert!(is_near(taken(similarity.isometry.into()), similarity.isometry * point));
    let stretched = Transform { scale: stretch.into(), ..similarity.isometry.into() };
    assert!(is_near(taken(stretched), similarity.isometry * Point3::from(point.coords.component_mul(&stretch))));
    assert!(is_near(Isometry3::from(stretched) * point, similarity.isometry * point));
}

#[test]
fn a_puppet_is_placed_pulled_and_turned_with_them() {
    let (mut stage, place) = (Stage::new(), Isometry3::new(Vector3::x(), Vector3::y()));
    let id = stage.add(Dummy::adult().puppet, place.into()).unwrap();
    let head = |stage: &Stage| {
        UnitQuaternion::new_normalize(stage[id].puppet().rig().orientation(stage[id].pose(), Joint::Head).into())
    };
    let (point, turned) = (Point3::new(0.3, 1.3, 0.3), UnitQuaternion::new(Vector3::y() * 0.5) * head(&stage));
    stage[id].puppet_mut().pull(Ball::LeftWrist, point.into()).unwrap();
    stage[id].puppet_mut().turn(Joint::Head, turned.coords.into()).unwrap();
    (0..90).for_each(|_| stage.step(FRAME).unwrap());
    assert!((Point3::from(stage[id].ball(Ball::LeftWrist)) - place * point).norm() < MM);
    assert!(head(&stage).angle_to(&turned) < 0.01);
}
