// Where a figure's joints are, facing east, with the ground at 0 and up negative.

import { between, mix } from "./brush.js";

const stance = (hip, neck, leadHand, rearHand, leadFoot, rearFoot, weaponAngle) => ({
  joints: { hip, neck, leadHand, rearHand, leadFoot, rearFoot },
  weaponAngle,
});

export const STANCES = {
  ready:  stance([-1, -33],  [3, -64],   [25, -50],  [-31, -58], [21, 0],   [-24, 0],  -0.55),
  stride: stance([3, -36],   [14, -65],  [-12, -44], [32, -56],  [24, -2],  [-24, -7],  2.8),
  pass:   stance([3, -39],   [13, -68],  [-8, -45],  [26, -52],  [-6, -11], [5, 0],     2.9),
  coil:   stance([-8, -28],  [-13, -58], [-27, -60], [17, -58],  [24, 0],   [-19, 0],  -0.05),
  raise:  stance([-2, -38],  [-7, -68],  [3, -96],   [-9, -93],  [14, -16], [-6, 0],   -2.3),
  thrust: stance([10, -27],  [22, -56],  [52, -55],  [-8, -66],  [30, 0],   [-28, 0],   0),
  cleave: stance([8, -26],   [23, -52],  [46, -36],  [36, -36],  [29, 0],   [-28, 0],   0.4),
  slash:  stance([5, -29],   [11, -59],  [38, -72],  [-19, -50], [26, 0],   [-26, 0],  -0.8),
  fling:  stance([4, -32],   [16, -60],  [46, -64],  [-14, -48], [17, 0],   [-32, -16], -0.2),
  spread: stance([0, -26],   [1, -57],   [31, -62],  [-30, -62], [23, 0],   [-23, 0],  -1.4),
  pray:   stance([0, -27],   [0, -58],   [10, -50],  [8, -50],   [21, 0],   [-21, 0],  -1.57),
  sit:    stance([0, -14],   [0, -45],   [15, -22],  [-13, -22], [4, -5],   [-2, -5],   0),
  leap:   stance([0, -38],   [6, -68],   [33, -76],  [-26, -74], [11, -22], [-22, -6], -0.6),
  reel:   stance([-7, -34],  [-21, -61], [7, -62],   [-42, -48], [16, -6],  [-17, 0],  -1.1),
  slump:  stance([-2, -30],  [9, -57],   [17, -28],  [0, -29],   [12, 0],   [-14, 0],   0.75),
  fallen: stance([-14, -8],  [-44, -10], [-20, -3],  [-70, -3],  [14, -1],  [24, -2],   0.05),
  salute: stance([0, -39],   [0, -70],   [22, -90],  [-13, -44], [10, 0],   [-10, 0],  -1.25),
};

export function blend(from, to, share) {
  const joints = Object.entries(from.joints).map(([name, joint]) => [
    name,
    between(joint, to.joints[name], share),
  ]);
  return {
    joints: Object.fromEntries(joints),
    weaponAngle: mix(from.weaponAngle, to.weaponAngle, share),
  };
}
