export const QUESTIONS = [
  { country: 'Australia', options: ['Sydney', 'Canberra', 'Perth', 'Melbourne'], answer: 1 },
  { country: 'Canada', options: ['Ottawa', 'Toronto', 'Calgary', 'Montreal'], answer: 0 },
  { country: 'Brazil', options: ['Recife', 'Salvador', 'Manaus', 'Brasília'], answer: 3 },
  { country: 'Morocco', options: ['Fez', 'Casablanca', 'Rabat', 'Tangier'], answer: 2 },
  { country: 'Vietnam', options: ['Hue', 'Hanoi', 'Da Nang', 'Can Tho'], answer: 1 },
];
