// Each week adds a tenth to the crop.
self.onmessage = ({ data: { beds, weeks } }) => {
  self.postMessage({ beds, weeks, kilos: Math.round(beds * 4 * 1.1 ** weeks) });
};
