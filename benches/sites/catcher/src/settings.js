export const settings = {
  basketWidth: 130,
  basketSpeed: 360,
  fallSpeed: 170,
  starPoints: 10,
  volume: 0.25,
  effects: true,
};
