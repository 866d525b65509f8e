const CHAVE = 'abrigo.animais';

export const ESPECIES = ['Cão', 'Gato', 'Coelho'];
export const SITUACOES = ['Disponível', 'Em tratamento', 'Adotado'];

const INICIAIS = [
  ['Amora', 'Gato', 4.25, '2024-03-05', 'Disponível'],
  ['Biscoito', 'Cão', 12.4, '2023-11-18', 'Disponível'],
  ['Cacau', 'Cão', 23, '2024-01-01', 'Adotado'],
  ['Dengo', 'Gato', 0.9, '2024-09-12', 'Em tratamento'],
  ['Estrela', 'Coelho', 1.75, '2024-06-30', 'Disponível'],
  ['Farofa', 'Cão', 8.6, '2023-08-22', 'Disponível'],
  ['Fubá', 'Gato', 4.5, '2024-02-14', 'Adotado'],
  ['Goiaba', 'Cão', 17.3, '2024-05-09', 'Em tratamento'],
  ['Íris', 'Gato', 0.85, '2024-09-12', 'Disponível'],
  ['Jujuba', 'Coelho', 1.8, '2024-04-02', 'Disponível'],
  ['Lampião', 'Cão', 31.5, '2022-12-07', 'Disponível'],
  ['Mingau', 'Gato', 5.1, '2023-10-25', 'Disponível'],
  ['Nuvem', 'Coelho', 2.2, '2024-07-19', 'Adotado'],
  ['Paçoca', 'Cão', 9.75, '2024-08-03', 'Disponível'],
  ['Quindim', 'Gato', 3.6, '2023-05-16', 'Em tratamento'],
  ['Sabiá', 'Cão', 14, '2024-03-28', 'Disponível'],
  ['Tapioca', 'Gato', 3.15, '2024-01-21', 'Disponível'],
  ['Trovão', 'Cão', 27.8, '2023-02-10', 'Adotado'],
  ['Zeca', 'Cão', 6.4, '2024-10-01', 'Disponível'],
].map(([nome, especie, peso, entrada, situacao], i) => ({ id: i + 1, nome, especie, peso, entrada, situacao }));

export function carregar() {
  try {
    return JSON.parse(localStorage.getItem(CHAVE)) ?? INICIAIS;
  } catch {
    return INICIAIS;
  }
}

export function gravar(animais) {
  localStorage.setItem(CHAVE, JSON.stringify(animais));
}
