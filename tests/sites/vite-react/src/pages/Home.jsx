import { Link } from 'react-router-dom';

export default function Home() {
  return (
    <>
      <h1>Shop</h1>
      <img className="first" src="/dot.svg" alt="A dot" />
      <img className="second" src="/dot.svg" />
      <Link to="/price">See the price</Link>
    </>
  );
}
