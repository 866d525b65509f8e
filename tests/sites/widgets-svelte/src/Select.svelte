<script>
  let { label, options, value = $bindable() } = $props();
  const id = $props.id();
  let open = $state(false);
  let active = $state(0);

  function show() {
    if (!open) active = options.indexOf(value);
    open = true;
  }

  function choose(index) {
    value = options[index];
    open = false;
  }

  function onkeydown(event) {
    const { key, altKey, ctrlKey, metaKey } = event;
    if (ctrlKey || metaKey) return;
    const last = options.length - 1;
    const typed = options.findIndex((option) => option[0].toLowerCase() === key.toLowerCase());
    if (open && (['Enter', ' ', 'Tab'].includes(key) || (altKey && key === 'ArrowUp'))) choose(active);
    else if (open && key === 'Escape') open = false;
    else if (open && key === 'ArrowDown') active = Math.min(active + 1, last);
    else if (open && key === 'ArrowUp') active = Math.max(active - 1, 0);
    else if (['Enter', ' ', 'ArrowDown', 'ArrowUp'].includes(key)) show();
    else if (key === 'Home' || key === 'End' || typed >= 0) {
      open = true;
      active = { Home: 0, End: last }[key] ?? typed;
    } else return;
    if (key !== 'Tab') event.preventDefault();
  }
</script>

<div class="row">
  <span id="{id}-label">{label}</span>
  <div class="anchor">
    <div role="combobox" tabindex="0" aria-labelledby="{id}-label" aria-haspopup="listbox"
      aria-controls="{id}-list" aria-expanded={open} aria-activedescendant={open ? `${id}-${active}` : undefined}
      onclick={() => (open ? (open = false) : show())} onblur={() => (open = false)} {onkeydown}>
      {value} <span aria-hidden="true">▼</span>
    </div>
    <div id="{id}-list" class="popup" role="listbox" tabindex="-1" aria-labelledby="{id}-label" hidden={!open}
      onmousedown={(event) => event.preventDefault()}>
      {#each options as option, index}
        <!-- Focus stays on the combobox, which handles the keys. -->
        <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus -->
        <div id="{id}-{index}" role="option" aria-selected={option === value} class={{ active: index === active }}
          onclick={() => choose(index)}>{option}</div>
      {/each}
    </div>
  </div>
</div>
