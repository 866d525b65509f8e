// Todos os preços estão em centavos.
export const SABORES = { Margherita: 3800, Calabresa: 4000, Portuguesa: 4400, 'Quatro queijos': 4800 };
export const TAMANHOS = { Pequena: -1000, Média: 0, Grande: 1200 };
export const ADICIONAIS = { Bacon: 600, Catupiry: 500, Azeitona: 300 };
export const CUPONS = { PIZZA10: 10, FAMILIA20: 20 };
export const TAXA_ENTREGA = 700;

export const PEDIDOS_INICIAIS = [
  { numero: 102, nome: 'Ana Souza', telefone: '(11) 3456-7890', endereco: 'Rua das Flores, 120', pagamento: 'Pix', total: 6500,
    itens: [{ sabor: 'Calabresa', tamanho: 'Grande', adicionais: ['Bacon'], qtd: 1 }] },
  { numero: 101, nome: 'Ana Souza', telefone: '(11) 3456-7890', endereco: 'Rua das Flores, 120', pagamento: 'Cartão', total: 8300,
    itens: [{ sabor: 'Margherita', tamanho: 'Média', adicionais: [], qtd: 2 }] },
];

export const reais = (centavos) => (centavos / 100).toLocaleString('pt-BR', { style: 'currency', currency: 'BRL' });

export const preco = ({ sabor, tamanho, adicionais }) =>
  SABORES[sabor] + TAMANHOS[tamanho] + adicionais.reduce((soma, a) => soma + ADICIONAIS[a], 0);

export const descricao = ({ sabor, tamanho, adicionais }) =>
  `${sabor} (${tamanho})${adicionais.length ? ` com ${[...adicionais].sort().join(', ')}` : ''}`;
