// Where a cell lies on the sheet. The field is seen from the south, with the sky above it.

export const CELL_WIDTH = 64;
export const CELL_DEPTH = 41;
export const SKY = 160;
export const SQUASH = CELL_DEPTH / CELL_WIDTH;
export const CHEST = 56;

export const sheetSize = (map) => [map.width * CELL_WIDTH, SKY + map.height * CELL_DEPTH];

/** The middle of a cell, on the ground. */
export const spot = ([x, y]) => [(x + 0.5) * CELL_WIDTH, SKY + (y + 0.5) * CELL_DEPTH];

/** The corners of all the cells within `radius` of a spot, clockwise from the north-west. */
export const square = ([x, y], radius) =>
  [[-1, -1], [1, -1], [1, 1], [-1, 1]].map(([east, south]) => [
    x + east * (radius + 0.5) * CELL_WIDTH,
    y + south * (radius + 0.5) * CELL_DEPTH,
  ]);
