export const fanfare = () => new Audio('fanfare.wav').play();
