/** Given to the probe when it is injected. */
declare const settings: { frozen: boolean; faithful: boolean; signingIn: boolean; writable: string[] };

/** A window of any frame, with its own constructors. */
type Realm = Window & typeof globalThis;
/** Any element. Those of other frames fail `instanceof`, so the probe goes by tag and reads what it needs. */
type El = HTMLElement & Record<string, any>;
type Callback = (...args: any[]) => any;
