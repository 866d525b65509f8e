const settings = {
  theme: 'light',
  quiet: true,
};
