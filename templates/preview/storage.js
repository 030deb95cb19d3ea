// Lists that outlast a reload of this tab. They are kept by vault, since one port may serve several in turn.
let vault = null;

// Returns whether it is another one than before.
export function openVault(name) {
  const isAnother = name !== vault;
  vault = name;
  return isAnother;
}

export function stored(name) {
  try {
    return JSON.parse(sessionStorage.getItem(`${vault}:${name}`)) ?? [];
  } catch (blocked) {
    return [];
  }
}

export function store(name, list) {
  try {
    // An older list must not stay behind if this one is too long to keep.
    sessionStorage.removeItem(`${vault}:${name}`);
    sessionStorage.setItem(`${vault}:${name}`, JSON.stringify(list));
  } catch (blockedOrFull) {
    console.warn(`The list "${name}" will not outlast a reload.`);
  }
}
