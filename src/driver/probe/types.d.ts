/** Given to the probe when it is injected. */
declare const settings: {
  frozen: boolean;
  epoch: number;
  faithful: boolean;
  signingIn: boolean;
  writable: string[];
  absentHosts: string[];
};

/** `InputPhase` in Rust. */
type InputPhase = 'untouched' | 'signing-in' | 'touched' | 'signing-out' | 'sealed';

/** `isReal` unless the backend is thrown away or the page is signing in. */
type Caution = { isReal?: boolean; guardsAccount?: boolean; maySignOut?: boolean };

/** A window of any frame, with its own constructors. */
type Realm = Window & typeof globalThis;
/** Any element. Those of other frames fail `instanceof`, so the probe goes by tag and reads what it needs. */
type El = HTMLElement & Record<string, any>;
type Callback = (...args: any[]) => any;

/** How a script names an element. */
type Target = { role?: string; name?: string; css?: string; near?: string; nth?: number };

/** Why a task runs. Timers, frames, messages and requests inherit it from the task that started them. */
type Cause = {
  /** The number of the input that led here, or 0. */
  input: number;
  /** How many timers lie between. */
  depth: number;
  /** It began with the button going down or up, not with the click. */
  pressing?: boolean;
  /** It is a task that we have no hook for, which merely came next. */
  guessed?: boolean;
  /** A timer of over a second lies between. */
  slow?: boolean;
};

type Kind = 'button' | 'link' | 'form' | 'choice' | 'quantity' | 'listener' | 'pointer';

/** `PageChange` in Rust. */
type PageChange =
  | 'document'
  | 'live-content'
  | 'field'
  | 'own-value'
  | 'emptied-field'
  | 'hover'
  | 'address'
  | 'scroll'
  | 'focus'
  | 'picture'
  | 'motion'
  | 'visibility'
  | 'link'
  | 'storage'
  | 'sound-started'
  | 'sound-changed'
  | 'file-used';
