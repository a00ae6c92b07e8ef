; What tools/demo runs in GIMP. It tries the plug-in in GIMP 2.10, and the GEGL operation in GIMP 3.
(define input (getenv "DEMO_INPUT"))
(define output (getenv "DEMO_OUTPUT"))
(define recipe (getenv "DEMO_RECIPE"))

(define (milliseconds-since start)
  (let ((now (gettimeofday)))
    (+ (* 1000 (- (car now) (car start))) (quotient (- (cadr now) (cadr start)) 1000))))

(define (report milliseconds device)
  (gimp-message (string-append "clfx demo: " (number->string milliseconds) " ms on " device)))

(define (one-layer-of image base-type)
  (if (= (car (base-type image)) INDEXED)
      (gimp-image-convert-rgb image))
  (car (gimp-image-merge-visible-layers image CLIP-TO-IMAGE)))

(define (demo-in-gimp-2)
  (let* ((image (car (gimp-file-load RUN-NONINTERACTIVE input input)))
         (layer (one-layer-of image gimp-image-base-type))
         (start (gettimeofday))
         (device (car (plug-in-clfx-chain RUN-NONINTERACTIVE image layer recipe)))
         (milliseconds (milliseconds-since start)))
    (gimp-file-save RUN-NONINTERACTIVE image layer output output)
    (report milliseconds device)))

(define (demo-in-gimp-3)
  (let* ((image (car (gimp-file-load RUN-NONINTERACTIVE input)))
         (layer (one-layer-of image gimp-image-get-base-type))
         (start (gettimeofday)))
    (gimp-drawable-merge-new-filter layer "clfx:recipe" 0 LAYER-MODE-REPLACE 1.0 "recipe" recipe)
    (let ((milliseconds (milliseconds-since start)))
      (gimp-file-save RUN-NONINTERACTIVE image output -1)
      (report milliseconds "the device above"))))
