import { useState } from 'react';
import { DayPicker } from 'react-day-picker';
import { Checkbox, Dialog, DropdownMenu, Popover, Select, Slider, Switch, Tabs } from 'radix-ui';

const CABINS = ['Birch', 'Cedar', 'Willow'];
const longDate = (date) => date.toLocaleDateString('en-GB', { dateStyle: 'long' });
const describe = (values) => Object.entries(values).map(([key, value]) => `${key}: ${value}`).join(', ');

function Booking({ onListOpen }) {
  const [guest, setGuest] = useState('');
  const [cabin, setCabin] = useState(CABINS[0]);
  const [day, setDay] = useState(new Date(2030, 5, 10));
  const [picking, setPicking] = useState(false);
  const [breakfast, setBreakfast] = useState(false);
  const [saved, setSaved] = useState(() => JSON.parse(localStorage.getItem('booking')));
  const arrival = longDate(day);

  function save(event) {
    event.preventDefault();
    const booking = { guest, cabin, arrival, breakfast: breakfast ? 'yes' : 'no' };
    localStorage.setItem('booking', JSON.stringify(booking));
    setSaved(booking);
  }

  function pickDay(picked) {
    setDay(picked);
    setPicking(false);
  }

  return (
    <form onSubmit={save}>
      <div className="row">
        <label htmlFor="guest">Guest name</label>
        <input id="guest" name="guest" autoComplete="name" required value={guest} onChange={(event) => setGuest(event.target.value)} />
      </div>
      <div className="row">
        <label htmlFor="cabin">Cabin</label>
        <Select.Root name="cabin" value={cabin} onValueChange={setCabin} onOpenChange={onListOpen}>
          <Select.Trigger id="cabin"><Select.Value /> <Select.Icon /></Select.Trigger>
          <Select.Portal>
            <Select.Content className="popup" position="popper" aria-label="Cabins">
              <Select.Viewport>
                {CABINS.map((name) => (
                  <Select.Item key={name} value={name}><Select.ItemText>{name}</Select.ItemText></Select.Item>
                ))}
              </Select.Viewport>
            </Select.Content>
          </Select.Portal>
        </Select.Root>
      </div>
      <Popover.Root open={picking} onOpenChange={setPicking}>
        <Popover.Trigger>Arrival: {arrival}</Popover.Trigger>
        <Popover.Portal>
          <Popover.Content className="popup" align="start" aria-label="Choose an arrival day">
            <DayPicker mode="single" required autoFocus defaultMonth={day} selected={day} onSelect={pickDay} labels={{ labelDayButton: longDate }} />
          </Popover.Content>
        </Popover.Portal>
      </Popover.Root>
      <div className="row">
        <Checkbox.Root id="breakfast" name="breakfast" checked={breakfast} onCheckedChange={setBreakfast}>
          <Checkbox.Indicator aria-hidden="true">✓</Checkbox.Indicator>
        </Checkbox.Root>
        <label htmlFor="breakfast">Include breakfast</label>
      </div>
      <button type="submit">Save booking</button>
      <p role="status">{saved && `Saved booking. ${describe(saved)}`}</p>
    </form>
  );
}

function Extras() {
  const [towels, setTowels] = useState(2);
  const [pillows, setPillows] = useState(2);
  const [bikes, setBikes] = useState(0);

  return (
    <>
      <div className="row">
        <DropdownMenu.Root modal={false}>
          <DropdownMenu.Trigger>Linen</DropdownMenu.Trigger>
          <DropdownMenu.Portal>
            <DropdownMenu.Content className="popup" align="start">
              <DropdownMenu.Item onSelect={() => setTowels(towels + 1)}>Add a towel</DropdownMenu.Item>
              <DropdownMenu.Item onSelect={() => setPillows(pillows + 1)}>Add a pillow</DropdownMenu.Item>
            </DropdownMenu.Content>
          </DropdownMenu.Portal>
        </DropdownMenu.Root>
        <Dialog.Root>
          <Dialog.Trigger>Rent a bike</Dialog.Trigger>
          <Dialog.Portal>
            <Dialog.Overlay className="overlay" />
            <Dialog.Content className="dialog">
              <Dialog.Title>Bike rental</Dialog.Title>
              <Dialog.Description>A bike will be waiting at your cabin.</Dialog.Description>
              <div className="row">
                <Dialog.Close onClick={() => setBikes(bikes + 1)}>Add one bike</Dialog.Close>
                <Dialog.Close>Cancel</Dialog.Close>
              </div>
            </Dialog.Content>
          </Dialog.Portal>
        </Dialog.Root>
      </div>
      <p role="status">{describe({ Towels: towels, Pillows: pillows, Bikes: bikes })}</p>
    </>
  );
}

function Comfort() {
  const [degrees, setDegrees] = useState(20);
  const [sauna, setSauna] = useState(false);

  return (
    <Tabs.Root defaultValue="heating">
      <Tabs.List className="row" aria-label="Comfort">
        <Tabs.Trigger value="heating">Heating</Tabs.Trigger>
        <Tabs.Trigger value="sauna">Sauna</Tabs.Trigger>
      </Tabs.List>
      <Tabs.Content value="heating">
        <Slider.Root className="slider" min={15} max={25} value={[degrees]} onValueChange={([value]) => setDegrees(value)}>
          <Slider.Track className="track" />
          <Slider.Thumb aria-label="Temperature" />
        </Slider.Root>
        <p>Temperature: {degrees} °C</p>
      </Tabs.Content>
      <Tabs.Content value="sauna">
        <Switch.Root checked={sauna} onCheckedChange={setSauna}>Heat the sauna</Switch.Root>
        <p>The sauna will be {sauna ? 'hot' : 'cold'}.</p>
      </Tabs.Content>
    </Tabs.Root>
  );
}

export default function App() {
  // An open Radix Select sets aria-hidden on the page but leaves it focusable.
  const [listOpen, setListOpen] = useState(false);

  return (
    <main inert={listOpen}>
      <h1>Cabin booking</h1>
      <Booking onListOpen={setListOpen} />
      <h2>Extras</h2>
      <Extras />
      <h2>Comfort</h2>
      <Comfort />
    </main>
  );
}
