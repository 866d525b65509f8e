const view = {
  columns: 2,
  kiosk: false,
};

export const isHushed = () => view.kiosk;
