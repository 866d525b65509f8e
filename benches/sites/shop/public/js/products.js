export const products = [
  { id: 'fern', name: 'Boston fern', price: 18.5, image: '/img/fern.svg' },
  { id: 'cactus', name: 'Barrel cactus', price: 9, image: '/img/cactus.svg' },
  { id: 'pot', name: 'Clay pot', price: 24, image: '/img/pot.svg' },
];
