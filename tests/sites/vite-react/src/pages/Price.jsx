import { useState } from 'react';
import Button from '../components/Button';

export default function Price() {
  const [count, setCount] = useState(1);
  return (
    <>
      <h1>Price of {count}</h1>
      <Button className="more" onClick={() => setCount(count + 1)}>
        <svg width="16" height="16" aria-hidden="true" />
      </Button>
    </>
  );
}
