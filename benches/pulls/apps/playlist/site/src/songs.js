export const songs = [
  { id: 1, title: 'Harbour Lights', artist: 'Mara Quinn', year: 2019, seconds: 214 },
  { id: 2, title: 'Night Bus', artist: 'The Lanterns', year: 2021, seconds: 187 },
  { id: 3, title: 'Blue Hour (Live)', artist: 'Otis Vale Trio', year: 2008, seconds: 684 },
  { id: 4, title: 'Paper Kites', artist: 'Mara Quinn', year: 2022, seconds: 165 },
  { id: 5, title: 'Copper Sky', artist: 'Delta North', year: 2015, seconds: 243 },
  { id: 6, title: 'Slow River', artist: 'Otis Vale Trio', year: 2011, seconds: 612 },
  { id: 7, title: 'Almost June', artist: 'The Lanterns', year: 2018, seconds: 201 },
  { id: 8, title: 'Tin Roof Rain', artist: 'Delta North', year: 2020, seconds: 278 },
  { id: 9, title: 'Glass Garden', artist: 'Ines Moreau', year: 2023, seconds: 126 },
  { id: 10, title: 'Wide Awake', artist: 'Ines Moreau', year: 2017, seconds: 232 },
  { id: 11, title: 'Last Ferry', artist: 'Mara Quinn', year: 2016, seconds: 305 },
  { id: 12, title: 'Night Bus (Remix)', artist: 'The Lanterns', year: 2024, seconds: 356 },
];

export const songById = (id) => songs.find((song) => song.id === id);

export function formatTime(seconds) {
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}
