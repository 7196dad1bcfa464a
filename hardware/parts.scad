// Printed parts for the recommended kit. Nothing is glued to the game, and nothing is drilled.
// Measure your own copy with callipers, change the numbers below, and print each part lying flat.
// The sizes given here are guesses: nobody has measured the real toy.

part = "all"; // [all, sensor_tray, carpet_holder, lamp_holder, board_foot]

/* [Sensor tray] */
// The breakout board's length, width and greatest thickness, with its sockets
breakout = [25.4, 17.8, 4.8];
// Where the chip sits, measured from the middle of the breakout
chip_offset = [0, 0];
// How far the spinner base's tabs stick out under the board, and the circle that they lie within
tab_depth = 1.5;
tab_circle = 62;

/* [Carpet holder] */
// The arm's width and thickness, about 20 mm from the hub
arm = [14, 6];
// The magnet's diameter and thickness. It lies flat.
carpet_magnet = [3, 1.5];

/* [Lamp holder] */
// The width and thickness of the place that is gripped, as near the lamp's axis as may be
lamp_grip = [12, 4];
// The magnet's diameter and thickness. It stands on edge.
lamp_magnet = [5, 2];

/* [Printer] */
clearance = 0.2;
wall = 1.6;
// M2 screws of nylon or brass, which cut their own thread. Steel would bend the field.
screw = 2;

/* [Hidden] */
$fn = 48;
cut = 0.01;
tray_height = breakout.z + wall;

module slab(size, radius = 2) {
    linear_extrude(size.z) offset(radius) square([size.x - 2 * radius, size.y - 2 * radius], center = true);
}

// It holds the chip on the spinners' axis. The rim goes round the base's tabs, which centre it.
module sensor_tray() {
    outside = tab_circle + 2 * (clearance + wall);
    difference() {
        cylinder(d = outside, h = tray_height + tab_depth);
        translate([0, 0, tray_height]) cylinder(d = tab_circle + 2 * clearance, h = tab_depth + cut);
        translate([-chip_offset.x, -chip_offset.y, wall]) {
            slab(breakout + [2 * clearance, 2 * clearance, tab_depth + cut], 1);
            translate([0, -4, 0]) cube([outside, 8, tray_height + tab_depth]);
        }
    }
}

// Four of these under the corners keep the board level, at the height of the tray.
module board_foot() {
    cylinder(d1 = 26, d2 = 22, h = tray_height + tab_depth);
}

// A saddle, a block with the magnet's pocket, and a lid. Two screws clamp the block to the saddle.
// The lid has two of its own, so the magnet stays shut in when the holder is taken off.
module holder(grip, pocket) {
    lid_span = pocket.x + 2 * (clearance + wall) + screw;
    clamp_span = max(grip.x + 2 * (clearance + wall) + screw, lid_span + 2 * (screw + 2 * wall));
    width = max(pocket.y, screw) + 2 * (wall + clearance);
    block_height = max(pocket.z + clearance + wall / 2, 2 * screw);
    tapped = screw * 0.85;
    module holes(span, diameter) {
        for (side = [-1, 1]) translate([side * span / 2, 0, -cut]) cylinder(d = diameter, h = 100);
    }
    module layer(span, height, hole) {
        difference() {
            slab([span + screw + 2 * wall, width, height]);
            holes(span, hole);
            children();
        }
    }
    layer(clamp_span, grip.y + wall - clearance, tapped)
        translate([-grip.x / 2 - clearance, -width, wall]) cube([grip.x + 2 * clearance, 2 * width, grip.y]);
    translate([0, width + 4, 0]) layer(clamp_span, block_height, screw + clearance) {
        holes(lid_span, tapped);
        translate([0, 0, block_height - pocket.z - clearance])
            slab(pocket + [2 * clearance, 2 * clearance, clearance + cut], 0.3);
    }
    translate([0, 2 * (width + 4), 0]) layer(lid_span, wall, screw + clearance);
}

module carpet_holder() {
    holder(arm, [carpet_magnet.x, carpet_magnet.x, carpet_magnet.y]);
}

module lamp_holder() {
    holder(lamp_grip, [lamp_magnet.x, lamp_magnet.y, lamp_magnet.x]);
}

if (part == "sensor_tray") sensor_tray();
if (part == "carpet_holder") carpet_holder();
if (part == "lamp_holder") lamp_holder();
if (part == "board_foot") board_foot();
if (part == "all") {
    sensor_tray();
    translate([tab_circle / 2 + 24, 2, 0]) carpet_holder();
    translate([tab_circle / 2 + 24, -34, 0]) lamp_holder();
    translate([tab_circle / 2 + 60, 0, 0]) board_foot();
}
