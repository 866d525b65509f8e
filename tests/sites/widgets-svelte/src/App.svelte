<script>
  import Select from './Select.svelte';

  const TABS = ['Harvest', 'Watering'];
  const MAX_WEEKS = 12;
  const describe = (values) => Object.entries(values).map(([key, value]) => `${key}: ${value}`).join(', ');

  let plot = $state('');
  let crop = $state('Beans');
  let saved = $state(JSON.parse(localStorage.getItem('plan')));
  let beds = $state(1);
  let tab = $state(0);
  let weeks = $state(6);
  let sprinkler = $state(false);
  let harvest = $state(null);
  let dialog;

  const worker = new Worker(new URL('./harvest.js', import.meta.url), { type: 'module' });
  worker.onmessage = ({ data }) => (harvest = data);

  function save(event) {
    event.preventDefault();
    const plan = { plot, crop };
    localStorage.setItem('plan', JSON.stringify(plan));
    saved = plan;
  }

  function addBed() {
    beds += 1;
    dialog.close();
  }

  function moveTab(event) {
    const next = { ArrowLeft: tab - 1, ArrowRight: tab + 1, Home: 0, End: -1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    tab = (next + TABS.length) % TABS.length;
    document.getElementById(`tab-${tab}`).focus();
  }

  function setWeeks(value) {
    weeks = Math.min(Math.max(Math.round(value), 0), MAX_WEEKS);
  }

  function stepWeeks(event) {
    const step = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, Home: -MAX_WEEKS, End: MAX_WEEKS }[event.key];
    if (!step) return;
    event.preventDefault();
    setWeeks(weeks + step);
  }

  function dragWeeks(event) {
    const slider = event.currentTarget;
    if (event.type === 'pointerdown') slider.setPointerCapture(event.pointerId);
    if (!slider.hasPointerCapture(event.pointerId)) return;
    const { left, width } = slider.getBoundingClientRect();
    setWeeks(((event.clientX - left) / width) * MAX_WEEKS);
  }
</script>

<main>
  <h1>Garden planner</h1>
  <form onsubmit={save}>
    <div class="row">
      <label for="plot">Plot name</label>
      <input id="plot" name="plot" required bind:value={plot} />
    </div>
    <Select label="Crop" options={['Beans', 'Carrots', 'Tomatoes']} bind:value={crop} />
    <button type="submit">Save plan</button>
    <p role="status">{saved && `Saved plan. ${describe(saved)}`}</p>
  </form>

  <h2>Beds</h2>
  <button type="button" aria-haspopup="dialog" onclick={() => dialog.showModal()}>Dig a bed</button>
  <p role="status">Beds: {beds}</p>
  <dialog bind:this={dialog} aria-labelledby="dialog-title">
    <h2 id="dialog-title">New bed</h2>
    <p>A bed takes two square metres.</p>
    <div class="row">
      <button type="button" onclick={addBed}>Add one bed</button>
      <button type="button" onclick={() => dialog.close()}>Cancel</button>
    </div>
  </dialog>

  <h2 id="season">Season</h2>
  <div class="row" role="tablist" aria-labelledby="season">
    {#each TABS as name, index}
      <button type="button" role="tab" id="tab-{index}" aria-controls="panel-{index}" aria-selected={tab === index}
        tabindex={tab === index ? 0 : -1} onclick={() => (tab = index)} onkeydown={moveTab}>{name}</button>
    {/each}
  </div>
  <div role="tabpanel" id="panel-0" aria-labelledby="tab-0" hidden={tab !== 0}>
    <div class="row">
      <span id="weeks">Growing weeks</span>
      <div role="slider" tabindex="0" aria-labelledby="weeks" aria-valuemin="0" aria-valuemax={MAX_WEEKS}
        aria-valuenow={weeks} onkeydown={stepWeeks} onpointerdown={dragWeeks} onpointermove={dragWeeks}>
        <div class="fill" style:width="{(weeks / MAX_WEEKS) * 100}%"></div>
      </div>
      <span>{weeks}</span>
    </div>
    <button type="button" onclick={() => worker.postMessage({ beds, weeks })}>Estimate harvest</button>
    <p role="status">{harvest && `Estimate. ${describe(harvest)}`}</p>
  </div>
  <div role="tabpanel" id="panel-1" aria-labelledby="tab-1" hidden={tab !== 1}>
    <button type="button" role="switch" aria-checked={sprinkler} onclick={() => (sprinkler = !sprinkler)}>Sprinkler</button>
    <p>The sprinkler is {sprinkler ? 'on' : 'off'}.</p>
  </div>
</main>
