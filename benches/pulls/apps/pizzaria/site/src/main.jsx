import { useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { ADICIONAIS, CUPONS, PEDIDOS_INICIAIS, SABORES, TAMANHOS, TAXA_ENTREGA, descricao, preco, reais } from './dados.js';
import './style.css';

function useSalvo(chave, inicial) {
  const [valor, setValor] = useState(() => {
    try {
      return JSON.parse(localStorage.getItem(chave)) ?? inicial;
    } catch {
      return inicial;
    }
  });
  useEffect(() => localStorage.setItem(chave, JSON.stringify(valor)), [chave, valor]);
  return [valor, setValor];
}

function Montagem({ onAdicionar }) {
  const [sabor, setSabor] = useState('Margherita');
  const [tamanho, setTamanho] = useState('Média');
  const [adicionais, setAdicionais] = useState([]);
  const pizza = { sabor, tamanho, adicionais };
  const alternar = (a) => setAdicionais(adicionais.includes(a) ? adicionais.filter((x) => x !== a) : [...adicionais, a]);

  return (
    <section className="painel">
      <h2>Monte sua pizza</h2>
      <label htmlFor="sabor">Sabor</label>
      <select id="sabor" className="campo" value={sabor} onChange={(e) => setSabor(e.target.value)}>
        {Object.keys(SABORES).map((s) => <option key={s}>{s}</option>)}
      </select>
      <fieldset>
        <legend>Tamanho</legend>
        {Object.keys(TAMANHOS).map((t) => (
          <label key={t}><input type="radio" name="tamanho" checked={t === tamanho} onChange={() => setTamanho(t)} /> {t}</label>
        ))}
      </fieldset>
      <fieldset>
        <legend>Adicionais</legend>
        {Object.entries(ADICIONAIS).map(([a, valor]) => (
          <label key={a}><input type="checkbox" checked={adicionais.includes(a)} onChange={() => alternar(a)} /> {a} (+ {reais(valor)})</label>
        ))}
      </fieldset>
      <p className="total">Preço: {reais(preco(pizza))}</p>
      <button className="principal" onClick={() => onAdicionar([{ ...pizza, qtd: 1 }])}>Adicionar ao carrinho</button>
    </section>
  );
}

function Carrinho({ itens, setItens, cupom, onCupom, conta }) {
  const [codigo, setCodigo] = useState('');
  const [erro, setErro] = useState('');
  const mudar = (item, passo) => setItens(itens.map((i) => (i === item ? { ...i, qtd: i.qtd + passo } : i)));

  function aplicar(e) {
    e.preventDefault();
    const limpo = codigo.trim().toUpperCase();
    if (!CUPONS[limpo]) return setErro('Cupom inválido.');
    onCupom(limpo);
    setCodigo('');
    setErro('');
  }

  return (
    <section className="painel">
      <h2>Carrinho</h2>
      {itens.length === 0 && <p>Seu carrinho está vazio.</p>}
      <ul id="itens">
        {itens.map((item) => (
          <li key={descricao(item)}>
            <p>{item.qtd} × {descricao(item)}: {reais(preco(item) * item.qtd)}</p>
            <button aria-label={`Diminuir ${descricao(item)}`} disabled={item.qtd === 1} onClick={() => mudar(item, -1)}>−</button>{' '}
            <button aria-label={`Aumentar ${descricao(item)}`} onClick={() => mudar(item, 1)}>+</button>{' '}
            <button aria-label={`Remover ${descricao(item)}`} onClick={() => setItens(itens.filter((i) => i !== item))}>Remover</button>
          </li>
        ))}
      </ul>
      <form onSubmit={aplicar}>
        <label htmlFor="cupom">Cupom de desconto</label>
        <input id="cupom" className="campo" value={codigo} onChange={(e) => setCodigo(e.target.value)} />
        <button>Aplicar cupom</button>{' '}
        {cupom && <button type="button" onClick={() => onCupom('')}>Tirar cupom</button>}
        <p className="erro" role="alert">{erro}</p>
      </form>
      <div id="conta" aria-live="polite">
        <p className="linha"><span>Subtotal</span> <span>{reais(conta.subtotal)}</span></p>
        {cupom && <p className="linha"><span>Desconto ({cupom})</span> <span>− {reais(conta.desconto)}</span></p>}
        <p className="linha"><span>Entrega</span> <span>{reais(conta.entrega)}</span></p>
        <p className="linha total"><span>Total</span> <span>{reais(conta.total)}</span></p>
      </div>
    </section>
  );
}

const ENTREGA_VAZIA = { nome: '', telefone: '', endereco: '', pagamento: 'Pix' };

function Entrega({ vazio, onConfirmar }) {
  const [dados, setDados] = useState(ENTREGA_VAZIA);
  const [erro, setErro] = useState('');
  const [aviso, setAviso] = useState('');
  const editar = (e) => setDados({ ...dados, [e.target.id]: e.target.value });

  function enviar(e) {
    e.preventDefault();
    setAviso('');
    if (vazio) return setErro('Adicione ao menos uma pizza.');
    if (!dados.nome.trim()) return setErro('Informe seu nome.');
    if (!/^\d{10,11}$/.test(dados.telefone.replace(/\D/g, ''))) return setErro('Informe um telefone com DDD.');
    if (!dados.endereco.trim()) return setErro('Informe o endereço.');
    setAviso(`Pedido nº ${onConfirmar(dados)} confirmado!`);
    setErro('');
    setDados(ENTREGA_VAZIA);
  }

  return (
    <section className="painel">
      <h2>Dados de entrega</h2>
      <form onSubmit={enviar}>
        <label htmlFor="nome">Nome</label>
        <input id="nome" className="campo" autoComplete="name" value={dados.nome} onChange={editar} />
        <label htmlFor="telefone">Telefone com DDD</label>
        <input id="telefone" className="campo" type="tel" autoComplete="tel-national" value={dados.telefone} onChange={editar} />
        <label htmlFor="endereco">Endereço</label>
        <input id="endereco" className="campo" autoComplete="address-line1" value={dados.endereco} onChange={editar} />
        <label htmlFor="pagamento">Pagamento</label>
        <select id="pagamento" className="campo" value={dados.pagamento} onChange={editar}>
          {['Pix', 'Cartão', 'Dinheiro'].map((p) => <option key={p}>{p}</option>)}
        </select>
        <button className="principal">Confirmar pedido</button>
        <p className="erro" role="alert">{erro}</p>
        <p role="status">{aviso}</p>
      </form>
    </section>
  );
}

function Historico({ pedidos, onRepetir }) {
  return (
    <section className="painel">
      <h2>Meus pedidos</h2>
      <ul id="pedidos">
        {pedidos.map((p) => (
          <li key={p.numero}>
            <p className="total">Pedido nº {p.numero}: {reais(p.total)} ({p.pagamento})</p>
            {p.itens.map((i) => <p key={descricao(i)}>{i.qtd} × {descricao(i)}</p>)}
            <p>{p.nome}, {p.telefone}, {p.endereco}</p>
            <button onClick={() => onRepetir(p.itens)}>Repetir pedido {p.numero}</button>
          </li>
        ))}
      </ul>
    </section>
  );
}

function App() {
  const [itens, setItens] = useSalvo('pizzaria.carrinho', []);
  const [cupom, setCupom] = useSalvo('pizzaria.cupom', '');
  const [pedidos, setPedidos] = useSalvo('pizzaria.pedidos', PEDIDOS_INICIAIS);

  const subtotal = itens.reduce((soma, i) => soma + preco(i) * i.qtd, 0);
  const desconto = Math.round((subtotal * (CUPONS[cupom] ?? 0)) / 100);
  const entrega = itens.length ? TAXA_ENTREGA : 0;
  const conta = { subtotal, desconto, entrega, total: subtotal - desconto + entrega };

  function adicionar(novos) {
    let lista = itens;
    for (const novo of novos) {
      const igual = lista.find((i) => descricao(i) === descricao(novo));
      lista = igual ? lista.map((i) => (i === igual ? { ...i, qtd: i.qtd + novo.qtd } : i)) : [...lista, novo];
    }
    setItens(lista);
  }

  function confirmar(dados) {
    const numero = Math.max(100, ...pedidos.map((p) => p.numero)) + 1;
    setPedidos([{ ...dados, numero, itens, total: conta.total }, ...pedidos]);
    setItens([]);
    setCupom('');
    return numero;
  }

  return (
    <>
      <header>
        <h1>Pizzaria Bella Massa</h1>
        <p>Use o cupom PIZZA10 e ganhe 10% de desconto nas pizzas.</p>
      </header>
      <main>
        <Montagem onAdicionar={adicionar} />
        <Carrinho itens={itens} setItens={setItens} cupom={cupom} onCupom={setCupom} conta={conta} />
        <Entrega vazio={itens.length === 0} onConfirmar={confirmar} />
        <Historico pedidos={pedidos} onRepetir={adicionar} />
      </main>
    </>
  );
}

createRoot(document.getElementById('root')).render(<App />);
